# The producer of the secret that the example postgresql-role reads.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "key_vault_id" {}

variable "password_version" {
  type = number
}

ephemeral "random_password" "db" {
  length  = 32
  special = false
}

resource "azurerm_key_vault_secret" "db" {
  name             = "db-password"
  key_vault_id     = var.key_vault_id
  value_wo         = ephemeral.random_password.db.result
  value_wo_version = var.password_version
}

resource "postgresql_role" "owner" {
  name                = "owner"
  login               = true
  password_wo         = ephemeral.random_password.db.result
  password_wo_version = var.password_version

  depends_on = [azurerm_key_vault_secret.db]
}
