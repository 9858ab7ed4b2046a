openapi: 3.0.3
info:
  title: wobump
  version: "1"
  description: |
    wobump raises the `*_wo_version` counter in an HCP Terraform workspace when an Azure Key Vault
    secret has a new version, runs Terraform, and shows that the change landed.

    Errors are RFC 9457 problem documents, and a reply has an `X-Request-Id` header. The exception is
    a request that cannot be read as HTTP, which gets plain text and no id: 431 for oversized headers.
    The log repeats the id; for a GET or HEAD that succeeds, only at the level `debug`.

    A caller with `workspaces` sees and acts on only those: lists and counts leave the rest out, and an id from outside is a 404.
    A workspace outside the server's first organization shows as `organization/name`, and a bare name or id means the first.

    Each GET route takes HEAD too, and a trailing slash is ignored.

    Later releases may add fields, and values of `reason`, `trigger`, `action` and a problem's `type`.
    A rotation's `state`, a binding's `status`, `code` and `source`, a use's `status` and a caller's `role` are closed sets.
    The words of a `message` or a `detail` are not promised, nor are the database's SQL and the
    documents stored in it.
  license:
    name: Apache-2.0
    url: https://www.apache.org/licenses/LICENSE-2.0
security:
  - bearer: []

paths:
  /v1/rotations:
    get:
      operationId: listRotations
      summary: List rotations, newest first
      description: "`since` and `until` keep those that were open at any time between them. Needs the viewer role."
      parameters:
        - name: state
          in: query
          description: Any of these, separated by commas.
          explode: false
          schema: {type: array, minItems: 1, items: {$ref: "#/components/schemas/State"}}
        - $ref: "#/components/parameters/SecretParam"
        - $ref: "#/components/parameters/WorkspaceParam"
        - $ref: "#/components/parameters/CountParam"
        - $ref: "#/components/parameters/SinceParam"
        - $ref: "#/components/parameters/UntilParam"
        - $ref: "#/components/parameters/LimitParam"
        - $ref: "#/components/parameters/CursorParam"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RotationPage"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    post:
      operationId: createRotations
      summary: Rotate by hand
      description: |
        Raises the counter of each binding that matches, whether or not its secret has changed.
        It skips the debounce and `max_runs`, and takes the place of a held run. A secret that is named alone
        and has a producer is renewed there, and its consumers follow. Needs the operator role.
      parameters:
        - name: Idempotency-Key
          in: header
          x-go-type-skip-optional-pointer: false
          description: The same caller gets the same rotations for the same key, for as long as `retention`.
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RotateRequest"}
      responses:
        "202":
          description: The rotations are stored, and have not landed yet.
          headers:
            Idempotent-Replayed:
              description: "`true` if an earlier request had this key, so that these are its rotations."
              schema: {type: boolean}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RotationList"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404":
          description: No binding matches.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "422":
          description: The key was used for another secret, workspace, `targeted` or `override_freeze`.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/rotations/behind:
    post:
      operationId: rotateBehind
      summary: Rotate some bindings that are behind with no rotation
      description: |
        Rotates each of the bindings that is `behind` and has no rotation but a canceled one, and passes over the others, so it is safe
        to repeat. A producer among them is renewed. Unlike other manual rotations these wait for `max_runs`, for a held run and for
        the vault, since there may be thousands. Needs the operator role.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKeyParam"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RotateBehindRequest"}
      responses:
        "202":
          description: The rotations, if any, are stored, and have not landed yet.
          headers:
            Idempotent-Replayed:
              description: "`true` if an earlier request had this key, so that these are its rotations."
              schema: {type: boolean}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RotationList"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "422":
          description: The key was used for another request.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/rotations/{id}:
    get:
      operationId: getRotation
      summary: Show a rotation with its history
      description: Needs the viewer role.
      parameters:
        - $ref: "#/components/parameters/RotationIDParam"
      responses:
        "200": {$ref: "#/components/responses/RotationReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/rotations/{id}/retry:
    post:
      operationId: retryRotation
      summary: Try a failed or blocked rotation again
      description: With `targeted`, it also takes one that is held for `unrelated_changes`. Needs the operator role.
      parameters:
        - $ref: "#/components/parameters/RotationIDParam"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RetryRequest"}
      responses:
        "200": {$ref: "#/components/responses/RotationReply"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "409": {$ref: "#/components/responses/ProblemReply"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/rotations/{id}/cancel:
    post:
      operationId: cancelRotation
      summary: Stop a rotation that has no target yet
      description: Its binding stays behind until a later rotation lands. Needs the operator role.
      parameters:
        - $ref: "#/components/parameters/RotationIDParam"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CancelRequest"}
      responses:
        "200": {$ref: "#/components/responses/RotationReply"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "409": {$ref: "#/components/responses/ProblemReply"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/bindings:
    get:
      operationId: listBindings
      summary: List bindings with their status, by secret
      description: Needs the viewer role.
      parameters:
        - name: status
          in: query
          description: Any of these, separated by commas.
          explode: false
          schema: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Status"}}
        - name: search
          in: query
          x-go-type-skip-optional-pointer: false
          description: Up to ten words, each of which must occur, in any case, in the secret, the workspace or the counter.
          schema: {type: string, minLength: 1, maxLength: 500}
        - name: findings
          in: query
          x-go-type-skip-optional-pointer: false
          description: "`true` leaves out each binding that is `current` or `adopted`, has no `reason` or `message`, whose `code` is `matches`, and whose `missed_count` is 0."
          schema: {type: boolean}
        - name: needs_person
          in: query
          x-go-type-skip-optional-pointer: false
          description: "`true` keeps only the bindings that have `needs_person`."
          schema: {type: boolean}
        - name: produced
          in: query
          x-go-type-skip-optional-pointer: false
          description: "`true` keeps only the producers and their consumers."
          schema: {type: boolean}
        - $ref: "#/components/parameters/SecretParam"
        - $ref: "#/components/parameters/WorkspaceParam"
        - $ref: "#/components/parameters/CountParam"
        - $ref: "#/components/parameters/LimitParam"
        - $ref: "#/components/parameters/CursorParam"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BindingPage"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    post:
      operationId: createBinding
      summary: Add a binding
      description: |
        It adopts the secret's versions and starts no run.
        The secret, the workspace and its code are checked afterwards, which its `status` shows. Needs the admin role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BindingSettings"}
      responses:
        "201":
          description: The binding is stored.
          headers:
            Location: {required: true, description: Its path., schema: {type: string}}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Binding"}
        "400": {$ref: "#/components/responses/BadSettingsReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "409":
          description: It exists, or it has `renew` and its secret has another producer.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/bindings/validate:
    post:
      operationId: validateBinding
      summary: Check a binding's settings, and store nothing
      description: It looks neither at other bindings, nor at the secret or the workspace. Needs the viewer role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BindingSettings"}
      responses:
        "200":
          description: The settings are sound.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ValidBinding"}
        "400": {$ref: "#/components/responses/BadSettingsReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/bindings/{id}:
    get:
      operationId: getBinding
      summary: Show a binding
      description: Needs the viewer role.
      parameters:
        - $ref: "#/components/parameters/BindingIDParam"
      responses:
        "200": {$ref: "#/components/responses/BindingReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/NoBindingReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    put:
      operationId: updateBinding
      summary: Replace a binding's settings
      description: What is left out is unset. The new settings hold for rotations under way too. Needs the admin role.
      parameters:
        - $ref: "#/components/parameters/BindingIDParam"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BindingSettings"}
      responses:
        "200": {$ref: "#/components/responses/BindingReply"}
        "400": {$ref: "#/components/responses/BadSettingsReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/NoBindingReply"}
        "409":
          description: It comes from a file; or the secret, workspace or counter is another; or the secret has another producer.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    delete:
      operationId: deleteBinding
      summary: Remove a binding
      description: |
        Its history stays, a run that is under way finishes, and a rotation without a target is canceled. If a file
        declares it too, it goes on with the file's settings. Needs the admin role.
      parameters:
        - $ref: "#/components/parameters/BindingIDParam"
      responses:
        "204":
          description: It is removed.
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/NoBindingReply"}
        "409":
          description: It comes from a file.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/uses:
    get:
      operationId: listUses
      summary: List the places where a workspace's code takes a Key Vault secret, by workspace
      description: Needs the viewer role.
      parameters:
        - name: status
          in: query
          description: Any of these, separated by commas.
          explode: false
          schema: {type: array, minItems: 1, items: {$ref: "#/components/schemas/UseStatus"}}
        - name: missed
          in: query
          x-go-type-skip-optional-pointer: false
          description: "`true` keeps only what rotations miss: the `unbound`, `no_counter` and `in_state` uses of bound secrets."
          schema: {type: boolean}
        - name: search
          in: query
          x-go-type-skip-optional-pointer: false
          description: Up to ten words, each of which must occur, in any case, in the secret or the workspace.
          schema: {type: string, minLength: 1, maxLength: 500}
        - $ref: "#/components/parameters/SecretParam"
        - $ref: "#/components/parameters/WorkspaceParam"
        - $ref: "#/components/parameters/CountParam"
        - $ref: "#/components/parameters/LimitParam"
        - $ref: "#/components/parameters/CursorParam"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UsePage"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/summary:
    get:
      operationId: getSummary
      summary: Count the bindings and the uses by status
      description: Needs the viewer role.
      responses:
        "200":
          description: The counts.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Summary"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/caller:
    get:
      operationId: getCaller
      summary: Say whose the token is
      description: Needs the viewer role.
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Caller"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/freezes:
    get:
      operationId: listFreezes
      summary: List the freezes in force, oldest first
      description: A caller with `workspaces` sees those that cover one of its bound workspaces, or that it could have made. Needs the viewer role.
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FreezeList"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    post:
      operationId: createFreeze
      summary: Keep wobump from changing some workspaces
      description: |
        It holds bumps as well as runs, and discards a run that has not been confirmed. Needs the operator role. A caller with
        `workspaces` may freeze one of its own patterns, or a name that they match.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FreezeRequest"}
      responses:
        "201":
          description: The freeze is in force.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Freeze"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "409":
          description: There are 500 freezes already.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/freezes/{id}:
    delete:
      operationId: deleteFreeze
      summary: End a freeze without giving a reason
      description: It is `endFreeze` in all else.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "204":
          description: It has ended. What it held leaves as one run for each workspace.
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/freezes/{id}/end:
    post:
      operationId: endFreeze
      summary: End a freeze
      description: Needs the operator role, and the admin role for a freeze that is `by_admin`. A caller ends only a freeze that it could have made.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EndFreezeRequest"}
      responses:
        "204":
          description: It has ended. What it held leaves as one run for each workspace.
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/audit:
    get:
      operationId: listAudit
      summary: List every change with its actor, newest first
      description: "`since` and `until` go by `at`. Needs the viewer role."
      parameters:
        - $ref: "#/components/parameters/SecretParam"
        - $ref: "#/components/parameters/SinceParam"
        - $ref: "#/components/parameters/UntilParam"
        - $ref: "#/components/parameters/LimitParam"
        - $ref: "#/components/parameters/CursorParam"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /webhooks/eventgrid:
    post:
      operationId: deliverEvents
      tags: [webhook]
      summary: Take an Event Grid delivery, or answer its validation handshake
      description: |
        Both schemas are taken, single or batched, up to 2 MiB. Events are on disk before the 200.
        Only the handshake is answered without a credential; a credential that is present must be right.
        An Entra token is taken only from `Authorization`.
      security: [{bearer: []}, {webhookHeader: []}, {webhookQuery: []}, {}]
      requestBody:
        required: true
        content:
          application/json: {}
          application/cloudevents+json: {}
          application/cloudevents-batch+json: {}
      responses:
        "200":
          description: Whatever was of interest is stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/WebhookReply"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404":
          description: The webhook is off, or is served at the address of `webhook_listen`.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    options:
      operationId: allowEvents
      tags: [webhook]
      summary: Answer the CloudEvents handshake
      security: [{bearer: []}, {webhookHeader: []}, {webhookQuery: []}, {}]
      parameters:
        - {name: WebHook-Request-Origin, in: header, schema: {type: string}}
      responses:
        "200":
          description: Deliveries are welcome.
          headers:
            WebHook-Allowed-Origin: {required: true, schema: {type: string}}
            WebHook-Allowed-Rate: {required: true, schema: {type: string}}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /healthz:
    get:
      operationId: getHealth
      summary: Say that the process is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/HealthReply"}

  /readyz:
    get:
      operationId: getReadiness
      summary: Say that the database works
      description: An outage of Azure or HCP Terraform does not fail it, since events can still be stored.
      security: []
      responses:
        "200": {$ref: "#/components/responses/HealthReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: |
        A static token from the configuration, or a Microsoft Entra access token (v1 or v2). A good Entra token
        without the app role, or on the webhook from another caller, gets 403. One whose signing key cannot
        be fetched now gets 503.
    webhookHeader: {type: apiKey, in: header, name: X-Wobump-Token}
    webhookQuery: {type: apiKey, in: query, name: token}

  parameters:
    RotationIDParam: {name: id, in: path, required: true, schema: {type: string}}
    BindingIDParam: {name: id, in: path, required: true, schema: {type: string}}
    IdempotencyKeyParam: {name: Idempotency-Key, in: header, x-go-type-skip-optional-pointer: false, description: The same caller gets the same rotations for the same key., schema: {type: string, minLength: 1, maxLength: 255}}
    SecretParam: {name: secret, in: query, x-go-type-skip-optional-pointer: false, description: "`vault/name`, or the secret's URL.", schema: {type: string, minLength: 1}}
    WorkspaceParam: {name: workspace, in: query, x-go-type-skip-optional-pointer: false, description: "A name, `organization/name`, `ws-` id or URL.", schema: {type: string, minLength: 1}}
    SinceParam: {name: since, in: query, x-go-type-skip-optional-pointer: false, description: From this time on., schema: {type: string, format: date-time}}
    UntilParam: {name: until, in: query, x-go-type-skip-optional-pointer: false, description: Before this time., schema: {type: string, format: date-time}}
    LimitParam: {name: limit, in: query, x-go-type-skip-optional-pointer: false, description: The most that a page holds; 100 if left out., schema: {type: integer, minimum: 1, maximum: 500}}
    CursorParam: {name: cursor, in: query, x-go-type-skip-optional-pointer: false, description: The `next_cursor` or the `previous_cursor` of another page of the list., schema: {type: string}}
    CountParam: {name: count, in: query, x-go-type-skip-optional-pointer: false, description: "`true` adds `count` to the reply. You cannot combine it with `since` or `until`.", schema: {type: boolean}}

  responses:
    ProblemReply:
      description: The request was not carried out. `detail` says why, and what to do.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    RotationReply:
      description: The rotation.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Rotation"}
    BindingReply:
      description: The binding.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Binding"}
    BadSettingsReply:
      description: "`faults` has all that is wrong."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NoBindingReply:
      description: There is none with this id. The `type` is `urn:wobump:problem:no-binding`, which no other 404 has.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    HealthReply:
      description: All is well.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Health"}

  schemas:
    State:
      type: string
      enum: [pending, blocked, running, held, applied, failed, superseded, canceled]

    Status:
      type: string
      enum: [behind, broken, unknown, current, adopted]

    Code:
      type: string
      description: Whether the workspace's code bears a binding out. Whatever is not certain is `unread`.
      enum: [matches, differs, unread]

    UseStatus:
      type: string
      enum: [bound, unbound, no_counter, in_state, ignored, unread]

    Role:
      type: string
      enum: [viewer, operator, admin]

    Source:
      type: string
      description: Where a binding is declared. One from a file is read-only here.
      enum: [file, api]

    Apply:
      type: string
      description: When a run is applied unattended.
      enum: [guarded, manual, always]

    Targeted:
      type: string
      description: When a run is limited to the rotation's addresses.
      enum: [never, on_drift, always]

    Caller:
      type: object
      required: [name, role]
      properties:
        name: {type: string, description: What the audit trail has as the `actor`.}
        role: {$ref: "#/components/schemas/Role"}
        workspaces: {type: array, items: {type: string}, description: "The patterns of the workspaces that it may see. Left out if it sees all."}
        organizations: {type: array, items: {type: string}, description: "Those that the server serves. A workspace without an organization is in the first."}
        roles:
          type: array
          description: "Where it may do what. Several Entra roles add up, and `role` is the highest."
          items: {$ref: "#/components/schemas/CallerRole"}

    CallerRole:
      type: object
      required: [role, workspaces]
      properties:
        role: {$ref: "#/components/schemas/Role"}
        workspaces: {type: array, items: {type: string}, description: "Patterns, of which `*` alone means every workspace."}

    Summary:
      type: object
      required: [bindings, uses, missed_count]
      properties:
        bindings: {$ref: "#/components/schemas/StatusCounts"}
        uses: {$ref: "#/components/schemas/UseCounts"}
        missed_count: {type: integer, description: How many of the uses a rotation of their bound secret does not reach.}

    UseCounts:
      type: object
      required: [bound, unbound, no_counter, in_state, ignored, unread]
      properties:
        bound: {type: integer}
        unbound: {type: integer}
        no_counter: {type: integer}
        in_state: {type: integer}
        ignored: {type: integer}
        unread: {type: integer}

    StatusCounts:
      type: object
      required: [behind, broken, unknown, current, adopted]
      properties:
        behind: {type: integer}
        broken: {type: integer}
        unknown: {type: integer}
        current: {type: integer}
        adopted: {type: integer}

    Rotation:
      type: object
      description: Bringing one binding up to date once.
      required: [id, binding_id, state, reason, message, trigger, actor, secret, secret_version, workspace, workspace_id,
        variable, key, from, to, run_id, run_url, resources, missed, missed_count, changed_at, created_at, finished_at]
      properties:
        id: {type: string}
        binding_id: {type: string}
        state: {$ref: "#/components/schemas/State"}
        reason: {type: string, description: "A stable code, or empty."}
        message: {type: string, description: "What is happening and what to do, in words that may change."}
        trigger: {type: string, description: "`event`, `sweep`, `manual` or `renewal`."}
        actor: {type: string, description: "The API token's name, `entra:user:NAME (OBJECT-ID)`, `entra:app:CLIENT-ID (OBJECT-ID)`, `eventgrid`, `config` or `wobump`."}
        manual_reason: {type: string, description: "With the trigger `manual`, the reason that its actor gave."}
        secret: {type: string}
        secret_version: {type: string, description: "The newest version that it was opened or joined for; empty if none was listed. Once a producer's is applied, the version that it wrote."}
        workspace: {type: string, description: "The workspace's name or `ws-` id, as the binding gives it."}
        workspace_name: {type: string, description: "The workspace's name, also if the binding gives an id. Left out until wobump has found that workspace."}
        workspace_id: {type: string, description: Empty until the workspace has been found.}
        variable: {type: string}
        key: {type: array, items: {type: string}}
        from: {type: integer, format: int64, nullable: true, x-go-type-skip-optional-pointer: false, description: The counter before the latest bump; null until there is a target.}
        to: {type: integer, format: int64, nullable: true, x-go-type-skip-optional-pointer: false, description: The target; null until there is one.}
        run_id: {type: string, description: "Its latest run, or the one that delivered it; empty if there is none."}
        run_url: {type: string}
        resources: {type: array, items: {type: string}, description: The addresses delivered to.}
        missed:
          type: array
          maxItems: 10
          description: "The first uses of its secret that no rotation reaches. They are those of today's code, also in a rotation that has ended."
          items: {$ref: "#/components/schemas/Use"}
        missed_count: {type: integer, description: "How many such uses there are. `listUses` with `missed` and `secret` has them all."}
        out_of_scope: {type: integer, description: "How many of its secret's consumers may still have the old value unseen. It counts the bindings that the request skipped because they lay outside its scope, and the missed uses that this caller may not see. For a producer it also counts the bindings that this caller may not see. Left out if there are none."}
        view_only: {type: boolean, description: "The caller is no operator of its workspace. Left out if it is."}
        confirmed_by: {type: string, description: "Who let the run apply that delivered it: `wobump`, `auto-apply`, or a user of HCP Terraform as `terraform:NAME (USER-ID)` or, if the name could not be read, `terraform:USER-ID`. Left out until then, and where HCP Terraform does not say."}
        freeze_id: {type: string, description: "While it is `frozen`: of the freezes that hold it, the one that ends last."}
        changed_at: {type: string, format: date-time, description: "When the oldest change that it delivers was made. If it sends a known version again, by hand or after a restore, when that version was made. Without a version, when it was asked for."}
        behind_since: {type: string, format: date-time, description: "From when its time to land counts: the change, the restore, a person's request, or a scheduled renewal's bump."}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time, nullable: true, x-go-type-skip-optional-pointer: false}
        history:
          type: array
          description: Its audit entries, oldest first. Only `getRotation` has them.
          items: {$ref: "#/components/schemas/AuditEntry"}

    RotationList:
      type: object
      required: [rotations]
      properties:
        rotations: {type: array, items: {$ref: "#/components/schemas/Rotation"}}
        out_of_scope:
          type: integer
          description: |
            How many consumers the caller cannot follow to the new version: the bindings of a secret named alone that it may not
            rotate, and the consumers of a renewal and the missed uses that it may not see. Left out if there are none.

    Count:
      type: object
      description: How many items match, on all pages together. A reply has it only if the request has `count=true`.
      x-go-type-skip-optional-pointer: false
      required: [matches, capped]
      properties:
        matches: {type: integer}
        capped: {type: boolean, description: "`true` if more items match than `matches` says. The server may stop counting at 10,000."}

    RotationPage:
      type: object
      required: [rotations, next_cursor]
      properties:
        rotations: {type: array, items: {$ref: "#/components/schemas/Rotation"}}
        next_cursor: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null on the last page.}
        previous_cursor: {type: string, description: "The `cursor` of the page before. Left out on the first page, on an empty page, and with `since` or `until`."}
        count: {$ref: "#/components/schemas/Count"}

    RotateRequest:
      type: object
      description: Needs a secret, a workspace or both. One that is empty is refused, and not taken as left out.
      additionalProperties: false
      required: [reason]
      properties:
        secret: {type: string, minLength: 1, x-go-type-skip-optional-pointer: false, description: "`vault/name`, or the secret's URL."}
        workspace: {type: string, minLength: 1, x-go-type-skip-optional-pointer: false, description: "A name, `organization/name`, `ws-` id or URL."}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Why, for the audit trail."}
        targeted: {type: boolean, description: "If the plan holds changes elsewhere, plan again with only the rotation's addresses."}
        override_freeze: {type: boolean, description: "Pass the freezes that are in force now. Needs the admin role."}

    RotateBehindRequest:
      type: object
      additionalProperties: false
      required: [binding_ids, reason]
      properties:
        binding_ids: {type: array, minItems: 1, maxItems: 10000, items: {type: string}, x-go-name: BindingIDs}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Why, for the audit trail."}
        targeted: {type: boolean, description: "If a plan holds changes elsewhere, plan again with only the rotations' addresses."}

    RetryRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 1000}
        targeted: {type: boolean}

    CancelRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 1000}

    Binding:
      type: object
      description: When this secret changes, raise this counter in this workspace.
      required: [id, source, secret, workspace, workspace_id, variable, key, settings, effective, producer,
        secret_version, status, reason, message, code, code_message, missed, missed_count]
      properties:
        id: {type: string}
        secret: {type: string}
        workspace: {type: string, description: "The workspace's name or `ws-` id, as configured."}
        workspace_name: {type: string, description: "Its name, also where the binding gives an id. Left out until that id has been found."}
        workspace_id: {type: string, description: Empty until the workspace has been found.}
        variable: {type: string}
        key: {type: array, items: {type: string}}
        source: {$ref: "#/components/schemas/Source"}
        settings: {$ref: "#/components/schemas/BindingSettings"}
        effective: {$ref: "#/components/schemas/EffectiveSettings"}
        producer: {type: boolean, description: "It has `renew`: its workspace writes the secret."}
        follows_producer: {type: boolean, description: "Another binding produces its secret, even if the caller may not see that one. Left out if none does."}
        renewal_due_at: {type: string, format: date-time, description: "For a producer, when the secret's newest version falls or fell due. Left out if it never does."}
        secret_version: {type: string, description: "With `secret_version_created_at`, the secret's newest version at `listed_at`. Empty if there is none."}
        secret_version_created_at: {type: string, format: date-time}
        secret_version_expires_at: {type: string, format: date-time, description: Left out if that version never expires.}
        listed_at: {type: string, format: date-time, description: When the vault last listed the secret's versions. Left out if it never has.}
        status: {$ref: "#/components/schemas/Status"}
        needs_person: {type: boolean, description: "`true` if the binding is `broken`; or `behind` with no `pending` or `running` rotation; or its run waits for others (`workspace_locked`, `behind_run`). Left out otherwise."}
        rotation_id: {type: string, description: "With `rotation_state`, the rotation that `reason` speaks of, if it is behind on one."}
        rotation_state: {$ref: "#/components/schemas/State"}
        since:
          type: string
          format: date-time
          description: "With `reason` and `message`, set if it is behind or broken, or unknown since the vault fails or an event has waited a minute for it. Under any other status they are set while its workspace cannot be checked; and `reason` and `message` alone for `no_expiry`. A binding is behind since the oldest change that has not landed was made."
        reason: {type: string, description: "A stable code, or empty."}
        message: {type: string, description: "What is amiss and what to do, in words that may change; or empty."}
        code: {$ref: "#/components/schemas/Code"}
        code_message: {type: string, description: "The file and line that `code` goes by, or why it is unread, in words that may change."}
        delivered_at: {type: string, format: date-time, description: "When a run sent the version that the binding adopted. Left out unless the workspace's runs show that one did."}
        last_delivery: {$ref: "#/components/schemas/Delivery"}
        missed:
          type: array
          maxItems: 10
          description: "The first uses of its secret that no rotation reaches."
          items: {$ref: "#/components/schemas/Use"}
        missed_count: {type: integer, description: "How many such uses there are. `listUses` with `missed` and `secret` has them all."}
        out_of_scope: {type: integer, description: "How many bindings and missed uses of its secret the caller may not see. Left out if there are none."}
        view_only: {type: boolean, description: "The caller is no operator of its workspace. Left out if it is."}

    Delivery:
      type: object
      description: |
        The latest run that is known to have sent a binding its secret, or in which a producer wrote it. It outlasts `retention`.
        A binding has none while code that was wrong may have sent another value since.
      x-go-type-skip-optional-pointer: false
      required: [at, run_id, run_url, secret_version]
      properties:
        at: {type: string, format: date-time, description: When the run's apply ended.}
        run_id: {type: string}
        run_url: {type: string}
        secret_version: {type: string, description: "The version that it was for, which may no longer be the newest; empty if none was listed."}
        rotation_id: {type: string, description: "Left out if no rotation asked for the run, as with one from before the binding."}

    BindingSettings:
      type: object
      description: |
        An entry of `bindings` in the configuration, under the same rules. What it leaves out follows `defaults`.
        A duration is such as `90s` or `7d`. A reply has each value in one spelling, and can be sent again.
      additionalProperties: false
      required: [secret, workspace, variable]
      properties:
        secret: {type: string, description: "`vault/name`, or the secret's URL."}
        workspace: {type: string, description: "A name, `organization/name`, `ws-` id or URL."}
        variable: {type: string, description: The Terraform variable that holds the counter.}
        key: {type: array, minItems: 1, items: {type: string}, description: "The keys that lead to the counter in a map or object. A request may give one as a string."}
        attribute: {type: string, x-go-type-skip-optional-pointer: false, description: "The version attribute, where a provider names it otherwise."}
        resources: {type: array, items: {type: string}, description: Where the counter must land.}
        allow_changes: {type: array, items: {type: string}, description: What may be updated in place along with the rotation.}
        allow_replace: {type: array, items: {type: string}, description: What may be replaced along with it.}
        renew: {$ref: "#/components/schemas/Renew"}
        apply: {$ref: "#/components/schemas/Apply"}
        targeted: {$ref: "#/components/schemas/Targeted"}
        debounce: {type: string, x-go-type-skip-optional-pointer: false}
        hold_timeout: {type: string, x-go-type-skip-optional-pointer: false}
        retries: {type: integer, minimum: 0, x-go-type-skip-optional-pointer: false}
        retry_delay: {type: string, x-go-type-skip-optional-pointer: false}
        max_rotations_per_day: {type: integer, minimum: 1, x-go-type-skip-optional-pointer: false}
        verify_code: {type: boolean, x-go-type-skip-optional-pointer: false, description: "If false, what the code seems to say never blocks the binding."}

    Renew:
      type: object
      description: Makes a binding its secret's producer. An empty one is by hand only.
      additionalProperties: false
      x-go-type-skip-optional-pointer: false
      properties:
        every: {type: string, x-go-type-skip-optional-pointer: false}
        before_expiry: {type: string, x-go-type-skip-optional-pointer: false}
        windows: {type: array, minItems: 1, maxItems: 50, items: {type: string}}

    EffectiveSettings:
      type: object
      description: What is in force, with the defaults filled in.
      required: [apply, targeted, debounce, hold_timeout, retries, retry_delay, max_rotations_per_day, verify_code]
      properties:
        apply: {$ref: "#/components/schemas/Apply"}
        targeted: {$ref: "#/components/schemas/Targeted"}
        debounce: {type: string}
        hold_timeout: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null if a held run waits for ever.}
        retries: {type: integer}
        retry_delay: {type: string}
        max_rotations_per_day: {type: integer}
        verify_code: {type: boolean}

    ValidBinding:
      type: object
      required: [id, settings]
      properties:
        id: {type: string, description: The id that the binding has or would have.}
        settings: {$ref: "#/components/schemas/BindingSettings"}

    BindingPage:
      type: object
      required: [bindings, next_cursor]
      properties:
        bindings: {type: array, items: {$ref: "#/components/schemas/Binding"}}
        next_cursor: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null on the last page.}
        previous_cursor: {type: string, description: "The `cursor` of the page before. Left out on the first page and on an empty page."}
        count: {$ref: "#/components/schemas/Count"}

    Use:
      type: object
      description: A place in a workspace's code where a Key Vault secret goes into a resource.
      required: [id, secret, workspace, workspace_id, address, file, line, status, variable, key, message]
      properties:
        id: {type: string}
        secret: {type: string, description: Empty if it could not be worked out.}
        workspace: {type: string, description: The workspace's name.}
        workspace_id: {type: string}
        address: {type: string, description: Empty if the workspace's code could not be read at all.}
        file: {type: string, description: "A path in the workspace's configuration, or empty."}
        line: {type: integer, description: 0 if there is no file.}
        status: {$ref: "#/components/schemas/UseStatus"}
        variable: {type: string, description: "With `key`, the counter that feeds its version attribute. Empty if it has no usable one."}
        key: {type: array, items: {type: string}}
        message: {type: string, description: "What to do, in words that may change; or empty."}
        suggested_binding:
          description: "The binding to add for an `unbound` use. Only `listUses` has it. Left out if a binding with this secret and counter exists, and you must change that binding."
          x-go-type-skip-optional-pointer: false
          allOf: [{$ref: "#/components/schemas/BindingSettings"}]

    UsePage:
      type: object
      required: [uses, next_cursor]
      properties:
        uses: {type: array, items: {$ref: "#/components/schemas/Use"}}
        next_cursor: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null on the last page.}
        previous_cursor: {type: string, description: "The `cursor` of the page before. Left out on the first page and on an empty page."}
        count: {$ref: "#/components/schemas/Count"}

    Freeze:
      type: object
      required: [id, workspace, until, reason, actor, created_at, workspace_count, by_admin]
      properties:
        id: {type: string}
        workspace: {type: string, description: "A `ws-` id, or a name in which `*` stands for any text."}
        until: {type: string, format: date-time, nullable: true, x-go-type-skip-optional-pointer: false, description: Null if it lasts until somebody ends it.}
        reason: {type: string}
        actor: {type: string}
        created_at: {type: string, format: date-time}
        workspace_count: {type: integer, description: How many of the bound workspaces it covers now. 0 may mean a misspelt name.}
        by_admin: {type: boolean, description: "An admin started it, or `--frozen` did, so only an admin can end it."}
        view_only: {type: boolean, description: "The caller may not end it, for its role or its `workspaces`. Left out if it may."}

    FreezeList:
      type: object
      required: [freezes]
      properties:
        freezes: {type: array, items: {$ref: "#/components/schemas/Freeze"}}

    FreezeRequest:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        workspace: {type: string, minLength: 1, x-go-type-skip-optional-pointer: false, description: "A name, `organization/name`, `ws-` id or URL. In a name, `*` stands for any text. `*` if left out."}
        until: {type: string, format: date-time, x-go-type-skip-optional-pointer: false, description: "When it ends by itself, with an offset. If left out, it lasts until somebody ends it."}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Why, for the audit trail and for whoever it holds up."}

    EndFreezeRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Why, for the audit trail."}

    AuditEntry:
      type: object
      required: [id, at, actor, action]
      properties:
        id: {type: string}
        at: {type: string, format: date-time}
        actor: {type: string}
        action: {type: string, description: "Such as `rotation.opened`, `counter.bumped` or `binding.added`. docs/reference/http.md lists them."}
        rotation_id: {type: string}
        binding_id: {type: string}
        secret: {type: string}
        secret_version: {type: string}
        workspace: {type: string}
        state: {$ref: "#/components/schemas/State"}
        reason: {type: string}
        message: {type: string, description: "What happened, in wobump's words, which may change."}
        manual_reason: {type: string, description: "The reason that the actor gave for a rotation, a retry, a cancel, a freeze, its end or an override."}
        from: {type: integer, format: int64, x-go-type-skip-optional-pointer: false}
        to: {type: integer, format: int64, x-go-type-skip-optional-pointer: false}
        run_id: {type: string}
        freeze_id: {type: string}
        until: {type: string, format: date-time, description: "With `freeze.started`, when the freeze ends by itself. Left out if it lasts until somebody ends it."}

    AuditPage:
      type: object
      required: [entries, next_cursor]
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next_cursor: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null on the last page.}

    WebhookReply:
      type: object
      properties:
        validationResponse: {type: string, description: "The validation code, in answer to a handshake."}

    Health:
      type: object
      required: [status]
      properties:
        status: {type: string}

    Problem:
      type: object
      description: An RFC 9457 problem document.
      required: [type, title, status, detail, request_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        request_id: {type: string}
        faults: {type: array, items: {$ref: "#/components/schemas/Fault"}, description: "The fields or query parameters that were refused, where the server can name them."}

    Fault:
      type: object
      required: [field, detail]
      properties:
        field: {type: string, description: "A query parameter, or a path in the body such as `renew.windows[0]`. Empty for the body as a whole."}
        detail: {type: string, description: The cause and the remedy.}
