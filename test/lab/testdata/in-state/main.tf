# A role whose password is in state, as most are before they meet wobump.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.74"
    }
  }
}

provider "azurerm" {
  features {}
}

data "azurerm_key_vault" "prod" {
  name                = "kv-prod"
  resource_group_name = "secrets"
}

data "azurerm_key_vault_secret" "db_password" {
  name         = "db-password"
  key_vault_id = data.azurerm_key_vault.prod.id
}

module "app" {
  source = "./modules/role"

  name     = "app"
  password = data.azurerm_key_vault_secret.db_password.value
}
