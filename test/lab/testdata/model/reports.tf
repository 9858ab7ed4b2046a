resource "postgresql_role" "reports" {
  name = "reports"
}
