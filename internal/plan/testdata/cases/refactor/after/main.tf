# Moves, an import and a removal arrive with the bump.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "counter" {
  type = number
}

resource "postgresql_role" "app" {
  name                = "refactored"
  password_wo         = "not-a-secret"
  password_wo_version = var.counter
}

moved {
  from = postgresql_role.old_name
  to   = postgresql_role.app
}

resource "terraform_data" "moved" {}

moved {
  from = terraform_data.old_name
  to   = terraform_data.moved
}

resource "postgresql_role" "imported" {
  name = "stray"
}

import {
  id = "stray"
  to = postgresql_role.imported
}

resource "postgresql_role" "created" {
  name                = "created"
  password_wo         = "not-a-secret"
  password_wo_version = var.counter
}

removed {
  from = terraform_data.forgotten

  lifecycle {
    destroy = false
  }
}
