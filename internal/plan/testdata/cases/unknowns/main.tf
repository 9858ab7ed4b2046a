# Three ways in which the rotated resource itself gets more than a new number.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "counter" {
  type    = number
  default = 1
}

resource "terraform_data" "relay" {
  input = var.counter
}

resource "postgresql_role" "unknown_limit" {
  name                = "unknown_limit"
  connection_limit    = terraform_data.relay.output
  password_wo         = "not-a-secret"
  password_wo_version = var.counter
}

resource "postgresql_role" "unknown_version" {
  name                = "unknown_version"
  password_wo         = "not-a-secret"
  password_wo_version = terraform_data.relay.output
}

resource "postgresql_role" "replaced" {
  name                = "replaced"
  password_wo         = "not-a-secret"
  password_wo_version = var.counter

  lifecycle {
    replace_triggered_by = [terraform_data.relay]
  }
}
