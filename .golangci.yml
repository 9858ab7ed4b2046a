version: "2"

run:
  build-tags: [full]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - forbidigo
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports run one way: cmd -> app -> adapters -> engine -> steps -> questions -> records -> words.
    depguard:
      rules:
        no-io-from-engine-down:
          files: ["**/internal/{engine,history,discover,report,leader,rotation,declare,record,agenda,bump,check,evidence,follow,guard,listing,manual,notice,proof,renewal,start,status,reread,verify,binding,code,counter,diagnostic,lists,phrase,plan,reason,ref,remote,schedule}/**", "!$test"]
          deny:
            - {pkg: os, desc: files and processes belong in an adapter}
            - {pkg: syscall, desc: files and processes belong in an adapter}
            - {pkg: net$, desc: the network belongs in an adapter}
            - {pkg: net/http, desc: HTTP belongs in an adapter}
        words:
          list-mode: strict
          files: ["**/internal/{binding,code,counter,diagnostic,lists,phrase,plan,reason,ref,remote,schedule}/**", "!$test"]
          allow:
            - $gostd
            - github.com/buger/jsonparser
            - github.com/hashicorp/hcl/v2
            - github.com/zclconf/go-cty
            - github.com/wobump/wobump/internal/binding
            - github.com/wobump/wobump/internal/code
            - github.com/wobump/wobump/internal/counter
            - github.com/wobump/wobump/internal/lists
            - github.com/wobump/wobump/internal/phrase
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/reason
            - github.com/wobump/wobump/internal/ref
            - github.com/wobump/wobump/internal/remote
            - github.com/wobump/wobump/internal/schedule
        records:
          list-mode: strict
          files: ["**/internal/record/**", "!$test"]
          allow:
            - $gostd
            - github.com/wobump/wobump/internal/binding
            - github.com/wobump/wobump/internal/code
            - github.com/wobump/wobump/internal/counter
            - github.com/wobump/wobump/internal/lists
            - github.com/wobump/wobump/internal/phrase
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/reason
            - github.com/wobump/wobump/internal/ref
            - github.com/wobump/wobump/internal/remote
            - github.com/wobump/wobump/internal/schedule
            - github.com/wobump/wobump/internal/record
        questions:
          list-mode: strict
          files: ["**/internal/{agenda,bump,check,evidence,follow,guard,listing,manual,notice,proof,renewal,start,status,reread,verify}/**", "!$test"]
          allow:
            - $gostd
            - github.com/hashicorp/go-version
            - github.com/wobump/wobump/internal/binding
            - github.com/wobump/wobump/internal/code
            - github.com/wobump/wobump/internal/counter
            - github.com/wobump/wobump/internal/lists
            - github.com/wobump/wobump/internal/phrase
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/reason
            - github.com/wobump/wobump/internal/ref
            - github.com/wobump/wobump/internal/remote
            - github.com/wobump/wobump/internal/schedule
            - github.com/wobump/wobump/internal/record
            - github.com/wobump/wobump/internal/agenda
            - github.com/wobump/wobump/internal/bump
            - github.com/wobump/wobump/internal/check
            - github.com/wobump/wobump/internal/evidence
            - github.com/wobump/wobump/internal/follow
            - github.com/wobump/wobump/internal/guard
            - github.com/wobump/wobump/internal/listing
            - github.com/wobump/wobump/internal/manual
            - github.com/wobump/wobump/internal/notice
            - github.com/wobump/wobump/internal/proof
            - github.com/wobump/wobump/internal/renewal
            - github.com/wobump/wobump/internal/start
            - github.com/wobump/wobump/internal/status
            - github.com/wobump/wobump/internal/reread
            - github.com/wobump/wobump/internal/verify
        steps:
          list-mode: strict
          files: ["**/internal/{rotation,declare,history,engine}/**", "!$test"]
          allow:
            - $gostd
            - go.uber.org/zap
            - github.com/wobump/wobump/internal/binding
            - github.com/wobump/wobump/internal/code
            - github.com/wobump/wobump/internal/counter
            - github.com/wobump/wobump/internal/lists
            - github.com/wobump/wobump/internal/phrase
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/reason
            - github.com/wobump/wobump/internal/ref
            - github.com/wobump/wobump/internal/remote
            - github.com/wobump/wobump/internal/schedule
            - github.com/wobump/wobump/internal/record
            - github.com/wobump/wobump/internal/agenda
            - github.com/wobump/wobump/internal/bump
            - github.com/wobump/wobump/internal/check
            - github.com/wobump/wobump/internal/evidence
            - github.com/wobump/wobump/internal/follow
            - github.com/wobump/wobump/internal/guard
            - github.com/wobump/wobump/internal/listing
            - github.com/wobump/wobump/internal/manual
            - github.com/wobump/wobump/internal/notice
            - github.com/wobump/wobump/internal/proof
            - github.com/wobump/wobump/internal/renewal
            - github.com/wobump/wobump/internal/start
            - github.com/wobump/wobump/internal/status
            - github.com/wobump/wobump/internal/reread
            - github.com/wobump/wobump/internal/verify
            - github.com/wobump/wobump/internal/declare
            - github.com/wobump/wobump/internal/history
            - github.com/wobump/wobump/internal/rotation
        leader:
          list-mode: strict
          files: ["**/internal/leader/**", "!$test"]
          allow: [$gostd, go.uber.org/zap]
        adapters:
          list-mode: lax
          files: ["**/internal/{store,tfe,keyvault,eventgrid,entra,keypair,notify,metrics}/**", "!$test"]
          allow:
            - github.com/wobump/wobump/internal/auth
            - github.com/wobump/wobump/internal/binding
            - github.com/wobump/wobump/internal/code
            - github.com/wobump/wobump/internal/diagnostic
            - github.com/wobump/wobump/internal/engine
            - github.com/wobump/wobump/internal/leader
            - github.com/wobump/wobump/internal/lists
            - github.com/wobump/wobump/internal/phrase
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/reason
            - github.com/wobump/wobump/internal/record
            - github.com/wobump/wobump/internal/ref
            - github.com/wobump/wobump/internal/remote
            - github.com/wobump/wobump/internal/rotation
            - github.com/wobump/wobump/internal/smallfile
            - github.com/wobump/wobump/internal/status
          deny:
            - {pkg: github.com/wobump/wobump/, desc: "an adapter knows neither its callers nor another adapter"}
        httpapi:
          files: ["**/internal/httpapi/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/tfe, desc: only the engine calls out}
            - {pkg: github.com/wobump/wobump/internal/keyvault, desc: only the engine calls out}
        auth:
          list-mode: strict
          files: ["**/internal/{archive,auth,child,smallfile}/**", "!$test"]
          allow: [$gostd, golang.org/x/sys, golang.org/x/text, github.com/wobump/wobump/internal/ref, github.com/wobump/wobump/internal/smallfile]
        only-the-server-imports-app:
          files: ["!**/cmd/server/**", "!**/scripts/reference/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/app, desc: "app wires the adapters, not the other way round"}
        thin-mains:
          list-mode: strict
          files: ["**/cmd/**", "!$test"]
          allow:
            - $gostd
            - github.com/wobump/wobump/internal/app
            - github.com/wobump/wobump/internal/build
            - github.com/wobump/wobump/internal/cli
            - github.com/wobump/wobump/internal/reader
            - github.com/wobump/wobump/internal/sim/sandbox
        cli:
          files: ["**/internal/{cli,scan,migrate,preflight,discover,drafts,login,reader}/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/store, desc: the command line has no database}
            - {pkg: github.com/wobump/wobump/internal/metrics, desc: the command line serves nothing}
        cobra-stays-in-cli:
          files: ["!**/internal/cli/**"]
          deny: [{pkg: github.com/spf13, desc: use internal/cli}, {pkg: github.com/jedib0t, desc: use internal/cli}]
        public-api:
          files: ["**/api/**", "!**/internal/**"]
          deny:
            - {pkg: github.com/wobump/wobump/internal, desc: other programs import api}
        provider:
          list-mode: lax
          files: ["**/provider/**", "!$test"]
          allow: [github.com/wobump/wobump/api, github.com/wobump/wobump/provider]
          deny:
            - {pkg: github.com/wobump/wobump/, desc: the provider is a client like any other}
        no-stand-ins:
          files: ["!**/internal/sim/**", "!**/cmd/sandbox/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/sim, desc: stand-ins are never linked into the server}
        no-test-tools:
          files: ["!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/property, desc: it is for tests}
            - {pkg: github.com/wobump/wobump/internal/record/recordtest, desc: it is for tests}
        independent-stand-ins:
          list-mode: lax
          files: ["**/internal/sim/**", "!$test"]
          allow: [github.com/wobump/wobump/internal/sim]
          deny:
            - {pkg: github.com/wobump/wobump/internal, desc: a stand-in that shares code with the server shares its mistakes}
        prometheus-stays-in-metrics:
          files: ["!**/internal/metrics/**", "!$test"]
          deny: [{pkg: github.com/prometheus, desc: use internal/metrics}]
        sql-stays-in-the-store:
          files: ["!**/internal/store/**", "!$test"]
          deny: [{pkg: database/sql, desc: use internal/store}, {pkg: modernc.org/, desc: use internal/store}]
        go-tfe-stays-in-tfe:
          files: ["!**/internal/tfe/**", "!$test"]
          deny: [{pkg: github.com/hashicorp/go-tfe, desc: use internal/tfe}]
        azure-stays-in-keyvault:
          files: ["!**/internal/keyvault/**", "!$test"]
          deny: [{pkg: github.com/Azure, desc: use internal/keyvault}]
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: 'NewDefaultAzureCredential', msg: a fallback chain can end up as the wrong identity}
        - {pattern: '^azsecrets\.Client\.GetSecret$', msg: wobump never reads a secret's value}
    gocognit:
      min-complexity: 25
    gosec:
      excludes: [G304] # Files are named by the operator.
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [gosec]}
      - {path: internal/(cli/|provider/|app/uses_test), linters: [bodyclose]} # Every reply goes to api.Answer, which closes it.

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wobump/wobump]
