openapi: 3.0.3
info:
  title: wobump
  version: "1"
  description: |
    wobump raises the `*_wo_version` counter in an HCP Terraform workspace when an Azure Key Vault
    secret has a new version, runs Terraform, and shows that the change reached its resources.

    Errors are RFC 9457 problem documents, and every reply has an `X-Request-Id` header. The exception is
    a request that cannot be read as HTTP, which gets plain text and no id, such as 431 for oversized headers.
    The server's log has the same id. A successful GET or HEAD is logged only at the level `debug`.

    A caller with `workspaces` can see and change only those workspaces. Lists and counts leave the others out, and their ids give 404.
    A workspace outside the server's first organization shows as `organization/name`, and a name or id without an organization is in the first organization.

    Each GET route also accepts HEAD, and a trailing slash is ignored.

    Later releases may add fields, and values of `reason`, `trigger`, `action` and a problem's `type`.
    A rotation's `state`, a binding's `status`, `code` and `source`, a use's `status` and a caller's `role` are closed sets.
    The words of a `message` or a `detail` may change in any release. So may the database's SQL and the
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
      description: "`since` and `until` keep the rotations that were open at any time in that period. Needs the viewer role."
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
        It skips the debounce and `max_runs`, and it replaces a held run. If you name only a secret, and that secret
        has a producer, wobump renews the secret in the producer's workspace, and the consumers follow. Needs the operator role.
      parameters:
        - name: Idempotency-Key
          in: header
          x-go-type-skip-optional-pointer: false
          description: If the same caller repeats a key within `retention`, the reply has the first request's rotations.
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
              description: "`true` if an earlier request had this key. The reply then has that request's rotations."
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
      summary: Rotate bindings that are behind and have no rotation
      description: |
        Rotates each named binding that is `behind` and has no rotation, or only a canceled rotation. It skips the other bindings, so the
        request is safe to repeat. It renews a producer's secret. Unlike other manual rotations, these wait for `max_runs`, for a held run and for
        the vault, because there may be thousands. Needs the operator role.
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
              description: "`true` if an earlier request had this key. The reply then has that request's rotations."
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
      description: With `targeted`, you can also retry a rotation that is held for `unrelated_changes`. Needs the operator role.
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
      summary: Cancel a rotation before it has raised the counter
      description: The rotation's binding stays behind until a later rotation lands. Needs the operator role.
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
          description: Up to ten words, in upper or lower case. Each word must occur in the secret, the workspace or the counter.
          schema: {type: string, minLength: 1, maxLength: 500}
        - name: findings
          in: query
          x-go-type-skip-optional-pointer: false
          description: "`true` leaves out the healthy bindings. A healthy binding is `current` or `adopted`, has no `reason` or `message`, has the `code` `matches`, and has a `missed_count` of 0."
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
        wobump adopts the secret's existing versions, and starts no run.
        It then checks the secret, the workspace and its code. The binding's `status` shows the result. Needs the admin role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BindingSettings"}
      responses:
        "201":
          description: The binding is stored.
          headers:
            Location: {required: true, description: The binding's path., schema: {type: string}}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Binding"}
        "400": {$ref: "#/components/responses/BadSettingsReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "409":
          description: The binding already exists, or it has `renew` and its secret already has a producer.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/bindings/validate:
    post:
      operationId: validateBinding
      summary: Check a binding's settings, and store nothing
      description: This does not check other bindings, the secret or the workspace. Needs the viewer role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BindingSettings"}
      responses:
        "200":
          description: The settings are valid.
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
      description: A setting that you leave out is unset. The new settings also apply to rotations in progress. Needs the admin role.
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
          description: The binding comes from a file, or the request changes its secret, workspace or counter, or the secret already has a producer.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    delete:
      operationId: deleteBinding
      summary: Remove a binding
      description: |
        The binding's history stays, and a run in progress finishes. A rotation that has not raised the counter yet is canceled. If a file
        also declares the binding, it continues with the file's settings. Needs the admin role.
      parameters:
        - $ref: "#/components/parameters/BindingIDParam"
      responses:
        "204":
          description: The binding is removed.
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/NoBindingReply"}
        "409":
          description: The binding comes from a file.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/uses:
    get:
      operationId: listUses
      summary: List the places where a workspace's code uses a Key Vault secret, by workspace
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
          description: "`true` keeps only the uses that rotations miss: the `unbound`, `no_counter` and `in_state` uses of bound secrets."
          schema: {type: boolean}
        - name: search
          in: query
          x-go-type-skip-optional-pointer: false
          description: Up to ten words, in upper or lower case. Each word must occur in the secret or the workspace.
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
      summary: Show who the token belongs to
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
      description: A caller with `workspaces` sees the freezes that cover one of its bound workspaces, and the freezes that it could have started. Needs the viewer role.
      responses:
        "200":
          description: The freezes.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FreezeList"}
        "400": {$ref: "#/components/responses/ProblemReply"}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}
    post:
      operationId: createFreeze
      summary: Stop wobump from changing some workspaces
      description: |
        During a freeze wobump raises no counter and starts no run, and it discards its runs that are not confirmed yet. Needs the operator role. A caller with
        `workspaces` may freeze one of its own patterns, or a name that one of its patterns matches.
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
      description: In every other way, this is the same as `endFreeze`.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "204":
          description: The freeze has ended. The rotations that waited for it continue, with one run for each workspace.
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "404": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /v1/freezes/{id}/end:
    post:
      operationId: endFreeze
      summary: End a freeze
      description: Needs the operator role, and the admin role for a freeze that is `by_admin`. A caller can end only a freeze that it could have started.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EndFreezeRequest"}
      responses:
        "204":
          description: The freeze has ended. The rotations that waited for it continue, with one run for each workspace.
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
      description: "`since` and `until` are compared with `at`. Needs the viewer role."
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
      summary: Receive events from Event Grid, or answer its validation handshake
      description: |
        Accepts the Event Grid and CloudEvents schemas, single or batched, up to 2 MiB. The events are on disk before the server answers 200.
        Only the handshake needs no credential. If a request has a credential, it must be valid.
        An Entra token is accepted only in `Authorization`.
      security: [{bearer: []}, {webhookHeader: []}, {webhookQuery: []}, {}]
      requestBody:
        required: true
        content:
          application/json: {}
          application/cloudevents+json: {}
          application/cloudevents-batch+json: {}
      responses:
        "200":
          description: The relevant events are stored.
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
          description: The server accepts events.
          headers:
            WebHook-Allowed-Origin: {required: true, schema: {type: string}}
            WebHook-Allowed-Rate: {required: true, schema: {type: string}}
        "401": {$ref: "#/components/responses/ProblemReply"}
        "403": {$ref: "#/components/responses/ProblemReply"}
        "503": {$ref: "#/components/responses/ProblemReply"}

  /healthz:
    get:
      operationId: getHealth
      summary: Check that the process is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/HealthReply"}

  /readyz:
    get:
      operationId: getReadiness
      summary: Check that the database works
      description: An outage of Azure or HCP Terraform does not fail this check, because the server can still store events.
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
        A static token from the configuration, or a Microsoft Entra access token (v1 or v2). A valid Entra token
        gets 403 if it lacks the app role, or if it reaches the webhook from a caller that is not allowed. A token gets 503 if
        the server cannot fetch its signing key now.
    webhookHeader: {type: apiKey, in: header, name: X-Wobump-Token}
    webhookQuery: {type: apiKey, in: query, name: token}

  parameters:
    RotationIDParam: {name: id, in: path, required: true, schema: {type: string}}
    BindingIDParam: {name: id, in: path, required: true, schema: {type: string}}
    IdempotencyKeyParam: {name: Idempotency-Key, in: header, x-go-type-skip-optional-pointer: false, description: "If the same caller repeats a key, the reply has the first request's rotations.", schema: {type: string, minLength: 1, maxLength: 255}}
    SecretParam: {name: secret, in: query, x-go-type-skip-optional-pointer: false, description: "`vault/name`, or the secret's URL.", schema: {type: string, minLength: 1}}
    WorkspaceParam: {name: workspace, in: query, x-go-type-skip-optional-pointer: false, description: "A name, `organization/name`, `ws-` id or URL.", schema: {type: string, minLength: 1}}
    SinceParam: {name: since, in: query, x-go-type-skip-optional-pointer: false, description: The start of the period (included)., schema: {type: string, format: date-time}}
    UntilParam: {name: until, in: query, x-go-type-skip-optional-pointer: false, description: The end of the period (not included)., schema: {type: string, format: date-time}}
    LimitParam: {name: limit, in: query, x-go-type-skip-optional-pointer: false, description: The largest number of items on a page. The default is 100., schema: {type: integer, minimum: 1, maximum: 500}}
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
      description: "The settings are not valid. `faults` lists what is wrong."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NoBindingReply:
      description: There is no binding with this id. The `type` is `urn:wobump:problem:no-binding`, which no other 404 has.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    HealthReply:
      description: The check passed.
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
      description: Whether the workspace's code does what the binding says. If wobump is not certain, this is `unread`.
      enum: [matches, differs, unread]

    UseStatus:
      type: string
      enum: [bound, unbound, no_counter, in_state, ignored, unread]

    Role:
      type: string
      enum: [viewer, operator, admin]

    Source:
      type: string
      description: Where a binding is declared. The API cannot change a binding that comes from a file.
      enum: [file, api]

    Apply:
      type: string
      description: When wobump applies a run without a person.
      enum: [guarded, manual, always]

    Targeted:
      type: string
      description: When wobump limits a run to the rotation's addresses, with Terraform's `-target`.
      enum: [never, on_drift, always]

    Caller:
      type: object
      required: [name, role]
      properties:
        name: {type: string, description: The name that the audit trail records as the `actor`.}
        role: {$ref: "#/components/schemas/Role"}
        workspaces: {type: array, items: {type: string}, description: "The patterns of the workspaces that the caller may see. Left out if the caller sees all workspaces."}
        organizations: {type: array, items: {type: string}, description: "The organizations that the server serves. A workspace without an organization is in the first of them."}
        roles:
          type: array
          description: "The caller's roles, each with its workspaces. Several Entra roles add up, and `role` is the highest."
          items: {$ref: "#/components/schemas/CallerRole"}

    CallerRole:
      type: object
      required: [role, workspaces]
      properties:
        role: {$ref: "#/components/schemas/Role"}
        workspaces: {type: array, items: {type: string}, description: "Patterns of workspaces. `*` alone means every workspace."}

    Summary:
      type: object
      required: [bindings, uses, missed_count]
      properties:
        bindings: {$ref: "#/components/schemas/StatusCounts"}
        uses: {$ref: "#/components/schemas/UseCounts"}
        missed_count: {type: integer, description: The number of missed uses. A missed use has a bound secret but no rotation reaches it.}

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
      description: A rotation brings one binding up to date once.
      required: [id, binding_id, state, reason, message, trigger, actor, secret, secret_version, workspace, workspace_id,
        variable, key, from, to, run_id, run_url, resources, missed, missed_count, changed_at, created_at, finished_at]
      properties:
        id: {type: string}
        binding_id: {type: string}
        state: {$ref: "#/components/schemas/State"}
        reason: {type: string, description: "A stable code, or empty."}
        message: {type: string, description: "What is happening and what to do. The words may change."}
        trigger: {type: string, description: "`event`, `sweep`, `manual` or `renewal`."}
        actor: {type: string, description: "The API token's name, `entra:user:NAME (OBJECT-ID)`, `entra:app:CLIENT-ID (OBJECT-ID)`, `eventgrid`, `config` or `wobump`."}
        manual_reason: {type: string, description: "With the trigger `manual`, the reason that its actor gave."}
        secret: {type: string}
        secret_version: {type: string, description: "The newest version of the secret that the rotation includes. Empty if the vault listed no version. For a producer's applied rotation, this is the version that the run wrote."}
        workspace: {type: string, description: "The workspace's name or `ws-` id, as the binding gives it."}
        workspace_name: {type: string, description: "The workspace's name, also if the binding gives an id. Left out until wobump has found that workspace."}
        workspace_id: {type: string, description: Empty until the workspace has been found.}
        variable: {type: string}
        key: {type: array, items: {type: string}}
        from: {type: integer, format: int64, nullable: true, x-go-type-skip-optional-pointer: false, description: The counter's number before wobump last raised it. Null until wobump has chosen the new number.}
        to: {type: integer, format: int64, nullable: true, x-go-type-skip-optional-pointer: false, description: The counter's new number. Null until wobump has chosen it.}
        run_id: {type: string, description: "The rotation's latest run, or the run that sent the secret. Empty if there is no run."}
        run_url: {type: string}
        resources: {type: array, items: {type: string}, description: The addresses of the resources that received the secret.}
        missed:
          type: array
          maxItems: 10
          description: "The first uses of its secret that no rotation reaches. They come from the current code, even if the rotation has ended."
          items: {$ref: "#/components/schemas/Use"}
        missed_count: {type: integer, description: "How many such uses there are. To list them all, call `listUses` with `missed` and `secret`."}
        out_of_scope: {type: integer, description: "How many of its secret's consumers may still have the old value without this caller seeing it. It counts the bindings that the request skipped because they were outside its scope, and the missed uses that this caller may not see. For a producer it also counts the bindings that this caller may not see. Left out if there are none."}
        view_only: {type: boolean, description: "`true` if the caller is not an operator of this workspace. Left out otherwise."}
        confirmed_by: {type: string, description: "Who confirmed the run that sent the secret: `wobump`, `auto-apply`, or a user of HCP Terraform as `terraform:NAME (USER-ID)` or, if the name could not be read, `terraform:USER-ID`. Left out before the confirmation, and if HCP Terraform does not say who confirmed."}
        freeze_id: {type: string, description: "While the reason is `frozen`, the freeze that the rotation waits for. If there are several, this is the freeze that ends last."}
        changed_at: {type: string, format: date-time, description: "The time of the oldest change that the rotation includes. If the rotation sends a known version again (by hand or after a restore), this is when that version was created. If there is no version, this is when the rotation was requested."}
        behind_since: {type: string, format: date-time, description: "The start of the rotation's time to land. This is the time of the change, the restore or the manual request, or when a scheduled renewal raised the counter."}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time, nullable: true, x-go-type-skip-optional-pointer: false}
        history:
          type: array
          description: The rotation's audit entries, oldest first. Only `getRotation` has them.
          items: {$ref: "#/components/schemas/AuditEntry"}

    RotationList:
      type: object
      required: [rotations]
      properties:
        rotations: {type: array, items: {$ref: "#/components/schemas/Rotation"}}
        out_of_scope:
          type: integer
          description: |
            How many consumers the caller cannot follow to the new version. If the request names only a secret, this counts its bindings
            that the caller may not rotate. It also counts a renewal's consumers and the missed uses that the caller may not see. Left out if there are none.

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
      description: Give a secret, a workspace or both. The server refuses an empty value, and does not treat it as left out.
      additionalProperties: false
      required: [reason]
      properties:
        secret: {type: string, minLength: 1, x-go-type-skip-optional-pointer: false, description: "`vault/name`, or the secret's URL."}
        workspace: {type: string, minLength: 1, x-go-type-skip-optional-pointer: false, description: "A name, `organization/name`, `ws-` id or URL."}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Your reason, for the audit trail."}
        targeted: {type: boolean, description: "If the plan also changes other resources, plan again with only the rotation's addresses."}
        override_freeze: {type: boolean, description: "Override the freezes that are in force now. Needs the admin role."}

    RotateBehindRequest:
      type: object
      additionalProperties: false
      required: [binding_ids, reason]
      properties:
        binding_ids: {type: array, minItems: 1, maxItems: 10000, items: {type: string}, x-go-name: BindingIDs}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Your reason, for the audit trail."}
        targeted: {type: boolean, description: "If a plan also changes other resources, plan again with only the rotations' addresses."}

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
        workspace_name: {type: string, description: "The workspace's name, also if the binding gives an id. Left out until wobump has found that workspace."}
        workspace_id: {type: string, description: Empty until the workspace has been found.}
        variable: {type: string}
        key: {type: array, items: {type: string}}
        source: {$ref: "#/components/schemas/Source"}
        settings: {$ref: "#/components/schemas/BindingSettings"}
        effective: {$ref: "#/components/schemas/EffectiveSettings"}
        producer: {type: boolean, description: "`true` if the binding has `renew`, which means that its workspace writes the secret."}
        follows_producer: {type: boolean, description: "`true` if another binding produces this secret, even if the caller may not see that binding. Left out otherwise."}
        renewal_due_at: {type: string, format: date-time, description: "For a producer, when the secret's newest version is due for renewal. Left out if it is never due."}
        secret_version: {type: string, description: "With `secret_version_created_at`, the secret's newest version at `listed_at`. Empty if there is none."}
        secret_version_created_at: {type: string, format: date-time}
        secret_version_expires_at: {type: string, format: date-time, description: Left out if that version never expires.}
        listed_at: {type: string, format: date-time, description: When the vault last listed the secret's versions. Left out if it never has.}
        status: {$ref: "#/components/schemas/Status"}
        needs_person: {type: boolean, description: "`true` if the binding is `broken`; or `behind` with no `pending` or `running` rotation; or its run waits behind a lock, or behind another run that waits for a person. Left out otherwise."}
        freeze_ids: {type: array, items: {type: string}, x-go-name: FreezeIDs, description: The freezes in force that cover its workspace. Left out if there are none.}
        rotation_id: {type: string, description: "The rotation that `reason` and `rotation_state` describe. Left out if there is no such rotation."}
        rotation_state: {$ref: "#/components/schemas/State"}
        since:
          type: string
          format: date-time
          description: "When the trouble began. `since`, `reason` and `message` are set if the binding is behind or broken. They are set for an unknown binding if the vault fails, or if an event has waited a minute for the vault. With any other status, they are set while wobump cannot check the workspace. For `no_expiry`, only `reason` and `message` are set. For a binding that is behind, this is the time of the oldest change that has not landed."
        reason: {type: string, description: "A stable code, or empty."}
        message: {type: string, description: "What is wrong and what to do, or empty. The words may change."}
        code: {$ref: "#/components/schemas/Code"}
        code_message: {type: string, description: "The file and line that `code` is based on, or why the code is unread. The words may change."}
        delivered_at: {type: string, format: date-time, description: "When a run sent the version that the binding adopted. Left out unless the workspace's runs show that one did."}
        last_delivery: {$ref: "#/components/schemas/Delivery"}
        missed:
          type: array
          maxItems: 10
          description: "The first uses of its secret that no rotation reaches."
          items: {$ref: "#/components/schemas/Use"}
        missed_count: {type: integer, description: "How many such uses there are. To list them all, call `listUses` with `missed` and `secret`."}
        out_of_scope: {type: integer, description: "How many bindings and missed uses of its secret the caller may not see. Left out if there are none."}
        view_only: {type: boolean, description: "`true` if the caller is not an operator of this workspace. Left out otherwise."}

    Delivery:
      type: object
      description: |
        The latest run that is known to have sent a binding its secret, or in which a producer wrote it. wobump keeps this beyond `retention`.
        It is left out if wrong code may have sent another value after that run.
      x-go-type-skip-optional-pointer: false
      required: [at, run_id, run_url, secret_version]
      properties:
        at: {type: string, format: date-time, description: When the run's apply ended.}
        run_id: {type: string}
        run_url: {type: string}
        secret_version: {type: string, description: "The version that the run sent or wrote, which may no longer be the newest. Empty if the vault listed no version."}
        rotation_id: {type: string, description: "Left out if no rotation asked for the run, for example because the run is older than the binding."}

    BindingSettings:
      type: object
      description: |
        An entry of `bindings` in the configuration, with the same rules. A setting that is left out comes from `defaults`.
        Write a duration like `90s` or `7d`. A reply has each value in its standard form, and you can send it back as a request.
      additionalProperties: false
      required: [secret, workspace, variable]
      properties:
        secret: {type: string, description: "`vault/name`, or the secret's URL."}
        workspace: {type: string, description: "A name, `organization/name`, `ws-` id or URL."}
        variable: {type: string, description: The Terraform variable that holds the counter.}
        key: {type: array, minItems: 1, items: {type: string}, description: "The keys that lead to the counter in a map or object. A request may give a single key as a string."}
        attribute: {type: string, x-go-type-skip-optional-pointer: false, description: "The name of the `*_wo_version` argument, if the provider calls it something else."}
        resources: {type: array, items: {type: string}, description: The resources that must receive the new number.}
        allow_changes: {type: array, items: {type: string}, description: The resources that the rotation's run may also update in place.}
        allow_replace: {type: array, items: {type: string}, description: The resources that the rotation's run may also replace.}
        renew: {$ref: "#/components/schemas/Renew"}
        apply: {$ref: "#/components/schemas/Apply"}
        targeted: {$ref: "#/components/schemas/Targeted"}
        debounce: {type: string, x-go-type-skip-optional-pointer: false}
        hold_timeout: {type: string, x-go-type-skip-optional-pointer: false}
        retries: {type: integer, minimum: 0, x-go-type-skip-optional-pointer: false}
        retry_delay: {type: string, x-go-type-skip-optional-pointer: false}
        max_rotations_per_day: {type: integer, minimum: 1, x-go-type-skip-optional-pointer: false}
        verify_code: {type: boolean, x-go-type-skip-optional-pointer: false, description: "If false, wobump never blocks the binding because of what it reads in the code."}

    Renew:
      type: object
      description: Makes a binding its secret's producer. If it is empty, the secret is renewed only by hand.
      additionalProperties: false
      x-go-type-skip-optional-pointer: false
      properties:
        every: {type: string, x-go-type-skip-optional-pointer: false}
        before_expiry: {type: string, x-go-type-skip-optional-pointer: false}
        windows: {type: array, minItems: 1, maxItems: 50, items: {type: string}}

    EffectiveSettings:
      type: object
      description: The settings in force, with the defaults filled in.
      required: [apply, targeted, debounce, hold_timeout, retries, retry_delay, max_rotations_per_day, verify_code]
      properties:
        apply: {$ref: "#/components/schemas/Apply"}
        targeted: {$ref: "#/components/schemas/Targeted"}
        debounce: {type: string}
        hold_timeout: {type: string, nullable: true, x-go-type-skip-optional-pointer: false, description: Null if a held run waits forever.}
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
        secret: {type: string, description: Empty if wobump could not determine the secret.}
        workspace: {type: string, description: The workspace's name.}
        workspace_id: {type: string}
        address: {type: string, description: Empty if the workspace's code could not be read at all.}
        file: {type: string, description: "A path in the workspace's configuration, or empty."}
        line: {type: integer, description: 0 if there is no file.}
        status: {$ref: "#/components/schemas/UseStatus"}
        variable: {type: string, description: "With `key`, the counter that feeds the use's `*_wo_version` argument. Empty if there is no usable counter."}
        key: {type: array, items: {type: string}}
        message: {type: string, description: "What to do, or empty. The words may change."}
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
        workspace_count: {type: integer, description: How many bound workspaces the freeze covers now. 0 may mean that the name is misspelled.}
        by_admin: {type: boolean, description: "`true` if an admin or `--frozen` started the freeze. Only an admin can end such a freeze."}
        view_only: {type: boolean, description: "`true` if the caller's role or `workspaces` do not allow it to end the freeze. Left out otherwise."}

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
        until: {type: string, format: date-time, x-go-type-skip-optional-pointer: false, description: "When the freeze ends by itself. The time needs an offset. If left out, the freeze lasts until somebody ends it."}
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Your reason, for the audit trail and for the people whose rotations must wait."}

    EndFreezeRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 1000, description: "Your reason, for the audit trail."}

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
