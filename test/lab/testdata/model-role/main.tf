terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "v" {
  type = number
}

resource "postgresql_role" "app" {
  name                = "app"
  login               = true
  password_wo         = "password-${coalesce(var.v, 0)}"
  password_wo_version = var.v
}
