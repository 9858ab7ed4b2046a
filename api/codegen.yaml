package: api
output: api.gen.go
generate:
  models: true
  client: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  # Only Event Grid calls the webhook. Its reply's type is still wanted.
  exclude-tags: [webhook]
  skip-prune: true
