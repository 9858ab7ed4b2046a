# The provider that manages the rotated role can be made to log in as that role.
variable "as_app" {
  type    = bool
  default = false
}

provider "postgresql" {
  username = var.as_app ? "app" : null
  password = var.as_app ? var.password : null
}

resource "postgresql_role" "app" {
  name                = "app"
  login               = true
  superuser           = true
  password_wo         = var.password
  password_wo_version = var.db_password_version
}
