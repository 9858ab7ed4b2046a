data "postgresql_schemas" "all" {
  database   = "postgres"
  depends_on = [postgresql_role.app]
}

resource "terraform_data" "schemas" {
  input = data.postgresql_schemas.all.schemas
}
