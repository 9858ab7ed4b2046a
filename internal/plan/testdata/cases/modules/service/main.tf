# The instance key has a dot, which an address must not be split at.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "name" {}

variable "counters" {}

resource "postgresql_role" "login" {
  for_each = toset(["eu.west"])

  name                = "${var.name}.${each.key}"
  password_wo         = "not-a-secret"
  password_wo_version = var.counters[var.name]
}
