# One counter feeds both a role and the secret that the role reads.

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

variable "db_password_version" {}

resource "azurerm_key_vault_secret" "db_password" {
  name             = "db-password"
  key_vault_id     = var.key_vault_id
  value_wo         = "made-by-terraform-${var.db_password_version}"
  value_wo_version = var.db_password_version
}

# The name is unknown until the secret exists, which puts the first read off until then.
ephemeral "azurerm_key_vault_secret" "db_password" {
  name         = basename(azurerm_key_vault_secret.db_password.versionless_id)
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "app" {
  name                = "app"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.db_password.value
  password_wo_version = var.db_password_version
}
