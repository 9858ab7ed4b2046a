# A SQL server whose administrator password comes from Key Vault, and is never stored in state.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.81"
    }
  }

  cloud {
    organization = "acme"

    workspaces {
      name = "sql-prod"
    }
  }
}

provider "azurerm" {
  features {}

  # Registering resource providers would need permissions on the whole subscription.
  resource_provider_registrations = "none"
}

variable "key_vault_id" {
  description = "The resource id of the vault that holds sql-admin-password."
  type        = string
}

variable "admin_password_version" {
  description = "The counter. Set it to 1 in the workspace. wobump raises it for each rotation."
  type        = number
}

# This block names no version, so Terraform reads the newest version during the plan, and again during the apply.
ephemeral "azurerm_key_vault_secret" "admin_password" {
  name         = "sql-admin-password"
  key_vault_id = var.key_vault_id
}

resource "azurerm_mssql_server" "main" {
  name                = "acme-sql-prod"
  resource_group_name = "data"
  location            = "westeurope"
  version             = "12.0"

  administrator_login                     = "sqladmin"
  administrator_login_password_wo         = ephemeral.azurerm_key_vault_secret.admin_password.value
  administrator_login_password_wo_version = var.admin_password_version

  lifecycle {
    # Defender for SQL turns this on. Without this line, every plan would turn it off, and wobump would hold the run.
    ignore_changes = [express_vulnerability_assessment_enabled]
  }
}
