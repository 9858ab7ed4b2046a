# The example postgresql-role, as it was before its password was write-only.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.74"
    }
    postgresql = {
      source  = "cyrilgdn/postgresql"
      version = "~> 1.26"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "key_vault_id" {}

data "azurerm_key_vault_secret" "db_password" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "app" {
  name     = "app"
  login    = true
  password = data.azurerm_key_vault_secret.db_password.value
}
