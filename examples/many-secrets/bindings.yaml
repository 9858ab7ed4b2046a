bindings:
  - secret: kv-prod/billing-password
    workspace: db-shared
    variable: password_versions
    key: billing
    resources: ['module.role["billing"].postgresql_role.this']

  - secret: kv-prod/orders-password
    workspace: db-shared
    variable: password_versions
    key: orders
    resources: ['module.role["orders"].postgresql_role.this']

  - secret: kv-prod/search-password
    workspace: db-shared
    variable: password_versions
    key: search
    resources: ['module.role["search"].postgresql_role.this']
