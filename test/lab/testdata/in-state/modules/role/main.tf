terraform {
  required_providers {
    postgresql = {
      source  = "cyrilgdn/postgresql"
      version = "~> 1.26"
    }
  }
}

variable "name" {
  type = string
}

variable "password" {
  type      = string
  sensitive = true
}

resource "postgresql_role" "this" {
  name     = var.name
  login    = true
  password = var.password
}
