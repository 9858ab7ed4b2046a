bindings:
  - {secret: kv-prod/dev-orders, workspace: db-twins, variable: versions, key: by_env}
  - {secret: kv-prod/prod-search, workspace: db-twins, variable: versions, key: by_env_twin}
  - {secret: kv-prod/pinned, workspace: db-twins, variable: versions, key: pinned}
  - {secret: kv-prod/unpinned, workspace: db-twins, variable: versions, key: unpinned}
  - {secret: kv-prod/shared, workspace: db-twins, variable: versions, key: first}
  - {secret: kv-prod/shared-twin, workspace: db-twins, variable: versions, key: first_twin}
  - {secret: kv-prod/shared-twin, workspace: db-twins, variable: versions, key: second_twin}
  - {secret: kv-prod/stale, workspace: db-twins, variable: versions, key: stale}
  - {secret: kv-prod/fresh, workspace: db-twins, variable: versions, key: fresh}
