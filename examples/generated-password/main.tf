# Terraform makes a SQL server's password, and writes it to Key Vault and the server under one counter.
# wobump raises the counter when the password falls due. No person and no state ever holds it.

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

  # Registering needs rights on the whole subscription.
  resource_provider_registrations = "none"
}

variable "key_vault_id" {
  description = "The resource id of the vault that is to hold orders-admin-password."
  type        = string
}

variable "admin_password_version" {
  description = "The counter. Set it to 1 in the workspace; wobump raises it from there."
  type        = number
}

variable "lifetime_days" {
  description = "How long a password is valid. It must exceed the binding's before_expiry."
  type        = number
  default     = 120
}

# Every run makes another. Only a run that raises the counter sends it anywhere.
ephemeral "random_password" "admin" {
  length = 32

  # Azure SQL wants three kinds of character.
  min_lower   = 1
  min_upper   = 1
  min_numeric = 1
  special     = false
}

# Remembers when the counter last rose. An expiry taken straight from the clock would move in every
# plan, and a fixed one would be copied to each new version. The binding allows the replacement.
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

  # If the vault refuses the password, the server must not get it: nobody would know it.
  depends_on = [azurerm_key_vault_secret.admin_password]

  lifecycle {
    # Defender for SQL turns this on. Every plan would then turn it off, and that would hold the rotation.
    ignore_changes = [express_vulnerability_assessment_enabled]
  }
}
