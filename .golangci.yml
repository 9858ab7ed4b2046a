version: "2"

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
    # Imports run one way: cmd -> app -> adapters -> engine -> rotation -> plan, counter.
    depguard:
      rules:
        no-io-from-engine-down:
          files: ["**/internal/engine/**", "**/internal/rotation/**", "**/internal/plan/**", "**/internal/counter/**"]
          deny:
            - {pkg: database/sql, desc: SQL belongs in the store}
            - {pkg: net/http, desc: HTTP belongs in an adapter}
        leaves:
          list-mode: strict
          files: ["**/internal/plan/**", "**/internal/counter/**", "!$test"]
          allow: [$gostd, github.com/hashicorp/hcl/v2, github.com/zclconf/go-cty]
        rotation:
          list-mode: strict
          files: ["**/internal/rotation/**", "!$test"]
          allow:
            - $gostd
            - github.com/hashicorp/go-version
            - github.com/wobump/wobump/internal/counter
            - github.com/wobump/wobump/internal/plan
        engine:
          list-mode: strict
          files: ["**/internal/engine/**", "!$test"]
          allow:
            - $gostd
            - go.uber.org/zap
            - github.com/wobump/wobump/internal/plan
            - github.com/wobump/wobump/internal/rotation
        only-cmd-imports-app:
          files: ["**/internal/**", "!**/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/app, desc: "app wires the adapters, not the other way round"}
        thin-server-main:
          list-mode: strict
          files: ["**/cmd/server/**", "!$test"]
          allow: [$gostd, github.com/wobump/wobump/internal/app]
        public-api:
          files: ["**/api/**", "!**/internal/**"]
          deny:
            - {pkg: github.com/wobump/wobump/internal, desc: other programs import api}
        no-stand-ins:
          files: ["**/internal/**", "!**/internal/sim/**", "!$test"]
          deny:
            - {pkg: github.com/wobump/wobump/internal/sim, desc: stand-ins are never linked into the server}
        independent-stand-ins:
          list-mode: lax
          files: ["**/internal/sim/**", "!$test"]
          allow: [github.com/wobump/wobump/internal/sim]
          deny:
            - {pkg: github.com/wobump/wobump/internal, desc: a stand-in that shares code with the server shares its mistakes}
        sdks-stay-in-their-adapters:
          files: ["!**/internal/tfe/**", "!**/internal/keyvault/**", "!$test"]
          deny:
            - {pkg: github.com/hashicorp/go-tfe, desc: use internal/tfe}
            - {pkg: github.com/Azure/, desc: use internal/keyvault}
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

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wobump/wobump]
