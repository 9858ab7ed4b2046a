# Terraform generates a SQL server's password, and sends it to both Key Vault and the server with one counter.
# wobump raises the counter when it is time to renew. Nobody sees the password, and it is never in state.

terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.81"
    }
    random = {
      source  = "hashicorp/random"
      version = "~> 3.9"
    }
  }

  cloud {
    organization = "acme"

    workspaces {
      name = "sql-orders"
    }
  }
}

provider "azurerm" {
  features {}

  # Registering resource providers would need permissions on the whole subscription.
  resource_provider_registrations = "none"
}

variable "key_vault_id" {
  description = "The resource id of the vault that will hold orders-admin-password."
  type        = string
}

variable "admin_password_version" {
  description = "The counter. Set it to 1 in the workspace. wobump raises it for each rotation."
  type        = number
}

variable "lifetime_days" {
  description = "How long a password is valid. It must be longer than the binding's before_expiry."
  type        = number
  default     = 120
}

# Every run generates a new password. Terraform sends it only if the counter has been raised.
ephemeral "random_password" "admin" {
  length = 32

  # Azure SQL requires three kinds of character.
  min_lower   = 1
  min_upper   = 1
  min_numeric = 1
  special     = false
}

# This records when the counter was last raised, so that the expiry date changes only at a renewal. A date
# from the clock would change in every plan, and a fixed date would be copied to each new version.
# Each renewal replaces this resource, so the binding lists it under allow_replace.
resource "terraform_data" "renewed_at" {
  input            = plantimestamp()
  triggers_replace = var.admin_password_version

  lifecycle {
    ignore_changes = [input]
  }
}

resource "azurerm_key_vault_secret" "admin_password" {
  name            = "orders-admin-password"
  key_vault_id    = var.key_vault_id
  expiration_date = timeadd(terraform_data.renewed_at.input, "${var.lifetime_days * 24}h")

  value_wo         = ephemeral.random_password.admin.result
  value_wo_version = var.admin_password_version
}

resource "azurerm_mssql_server" "main" {
  name                = "acme-sql-orders"
  resource_group_name = "data"
  location            = "westeurope"
  version             = "12.0"

  administrator_login                     = "sqladmin"
  administrator_login_password_wo         = ephemeral.random_password.admin.result
  administrator_login_password_wo_version = var.admin_password_version

  # Write to the vault first. If that failed after the server had changed, nobody would know the password.
  depends_on = [azurerm_key_vault_secret.admin_password]

  lifecycle {
    # Defender for SQL turns this on. Without this line, every plan would turn it off, and wobump would hold the run.
    ignore_changes = [express_vulnerability_assessment_enabled]
  }
}
