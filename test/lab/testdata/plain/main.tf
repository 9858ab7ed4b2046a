# A role whose password is a variable. Without azurerm a run takes a fraction of the time.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "db_password_version" {
  type = number
}

variable "password" {
  type      = string
  ephemeral = true
}
