terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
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

ephemeral "azurerm_key_vault_secret" "by_version" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
  version      = azurerm_key_vault_secret.db.version
}

resource "postgresql_role" "by_version" {
  name                = "by_version"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_version.value
  password_wo_version = var.password_version
}

output "versionless_id" {
  value = azurerm_key_vault_secret.db.versionless_id
}

output "version" {
  value = azurerm_key_vault_secret.db.version
}
