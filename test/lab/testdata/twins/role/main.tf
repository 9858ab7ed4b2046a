terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "name" {}

variable "secret" {}

variable "secret_version" {
  default = null
}

variable "key_vault_id" {}

variable "counter" {
  type = number
}

ephemeral "azurerm_key_vault_secret" "this" {
  name         = var.secret
  version      = var.secret_version
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "this" {
  name                = var.name
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.this.value
  password_wo_version = var.counter
}
