resource "postgresql_role" "app" {
  name                = "app"
  login               = true
  password_wo         = var.password
  password_wo_version = var.db_password_version
}
