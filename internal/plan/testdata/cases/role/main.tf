# One role. Its version is a string.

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

variable "connection_limit" {
  default = 10
}

variable "hide_counter" {
  default = false
}

# The name of a role that exists already, or none.
variable "imports" {
  type    = set(string)
  default = []
}

variable "name" {
  default = "app"
}

variable "password" {
  default   = "not-a-secret"
  ephemeral = true
  sensitive = true
}

import {
  for_each = var.imports
  id       = each.value
  to       = postgresql_role.app
}

resource "postgresql_role" "app" {
  name             = var.name
  login            = true
  connection_limit = var.connection_limit
  password_wo      = var.counter == null ? null : var.password

  # A conditional would be sensitive on both branches.
  password_wo_version = [var.counter, sensitive(var.counter)][var.hide_counter ? 1 : 0]
}
