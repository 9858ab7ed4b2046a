resource "postgresql_role" "reports" {
  name             = "reports"
  connection_limit = 5
}
