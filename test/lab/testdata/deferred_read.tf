data "postgresql_schemas" "by_depends_on" {
  database   = "postgres"
  depends_on = [postgresql_role.app]
}

data "postgresql_schemas" "by_reference" {
  database          = "postgres"
  like_any_patterns = [postgresql_role.app.name]
}

resource "terraform_data" "by_depends_on" {
  input = data.postgresql_schemas.by_depends_on.schemas
}

resource "terraform_data" "by_reference" {
  input = data.postgresql_schemas.by_reference.schemas
}
