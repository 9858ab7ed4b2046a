# A SQL server through AzAPI, which has no *_wo arguments. Its write-only values go in sensitive_body,
# and their counters go in sensitive_body_version. No test has validated or run this file.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azapi = {
      source  = "Azure/azapi"
      version = "~> 2.5" # the first version with sensitive_body_version
    }
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.81"
    }
  }

  cloud {
    organization = "acme"

    workspaces {
      name = "sql-archive"
    }
  }
}

provider "azapi" {
  # Registering resource providers would need permissions on the whole subscription.
  skip_provider_registration = true
}

provider "azurerm" {
  features {}

  resource_provider_registrations = "none"
}

variable "key_vault_id" {
  description = "The resource id of the vault that holds archive-admin-password."
  type        = string
}

variable "resource_group_id" {
  description = "The resource id of the server's resource group."
  type        = string
}

variable "admin_password_version" {
  description = "The counter. Set it to 1 in the workspace. wobump raises it for each rotation."
  type        = number
}

ephemeral "azurerm_key_vault_secret" "admin_password" {
  name         = "archive-admin-password"
  key_vault_id = var.key_vault_id
}

resource "azapi_resource" "sql_server" {
  type      = "Microsoft.Sql/servers@2021-11-01"
  name      = "acme-sql-archive"
  parent_id = var.resource_group_id
  location  = "westeurope"

  body = {
    properties = {
      administratorLogin = "sqladmin"
      version            = "12.0"
    }
  }

  sensitive_body = {
    properties = {
      administratorLoginPassword = ephemeral.azurerm_key_vault_secret.admin_password.value
    }
  }

  # Each key is a path into sensitive_body. AzAPI sends that value only when its version changes.
  # Use the counter with nothing added: wobump looks for 2 in the plan, and would not recognize "v2".
  sensitive_body_version = {
    "properties.administratorLoginPassword" = var.admin_password_version
  }
}
