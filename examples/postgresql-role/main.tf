# A PostgreSQL role whose password comes from Key Vault. make demo-real runs this file as it is.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.81"
    }
    postgresql = {
      source  = "cyrilgdn/postgresql"
      version = "~> 1.26"
    }
  }

  cloud {
    organization = "acme"

    workspaces {
      name = "db-prod"
    }
  }
}

provider "azurerm" {
  features {}

  # Registering resource providers would need permissions on the whole subscription.
  resource_provider_registrations = "none"
}

# Set PGHOST, PGUSER and PGPASSWORD as environment variables of the workspace.
provider "postgresql" {}

variable "key_vault_id" {
  description = "The resource id of the vault that holds db-password."
  type        = string
}

variable "db_password_version" {
  description = "The counter. Set it to 1 in the workspace. wobump raises it for each rotation."
  type        = number
}

ephemeral "azurerm_key_vault_secret" "db_password" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "app" {
  name  = "app"
  login = true

  password_wo         = ephemeral.azurerm_key_vault_secret.db_password.value
  password_wo_version = var.db_password_version
}
