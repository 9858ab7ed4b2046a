# A second provider logs in as the rotated role. The first, which manages that role, has a login of its own.
provider "postgresql" {
  alias     = "app"
  username  = postgresql_role.app.name
  password  = var.password
  superuser = false
}

resource "postgresql_grant" "create" {
  database    = "postgres"
  role        = postgresql_role.app.name
  object_type = "database"
  privileges  = ["CREATE"]
}

resource "postgresql_schema" "app" {
  provider   = postgresql.app
  name       = "app"
  depends_on = [postgresql_grant.create]
}
