# A SQL server with one object variable that names the secret. The counter is one of the object's keys.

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
      name = "sql-reports"
    }
  }
}

provider "azurerm" {
  features {}

  # Registering resource providers would need permissions on the whole subscription.
  resource_provider_registrations = "none"
}

# In the workspace, set this as an HCL variable. wobump changes only the number after "version =".
#
#   {
#     name         = "reports-admin-password"
#     key_vault_id = "/subscriptions/.../vaults/kv-prod"
#     version      = 1
#   }
#
# The variable holds no secret. Do not mark it as sensitive or ephemeral.
variable "admin_password" {
  description = "The secret's name and vault, and the counter."
  type = object({
    name         = string
    key_vault_id = string
    version      = number
  })
}

# Do not set this block's version argument to the counter. That argument takes a Key Vault version id.
ephemeral "azurerm_key_vault_secret" "admin_password" {
  name         = var.admin_password.name
  key_vault_id = var.admin_password.key_vault_id
}

resource "azurerm_mssql_server" "main" {
  name                = "acme-sql-reports"
  resource_group_name = "data"
  location            = "westeurope"
  version             = "12.0"

  administrator_login                     = "sqladmin"
  administrator_login_password_wo         = ephemeral.azurerm_key_vault_secret.admin_password.value
  administrator_login_password_wo_version = var.admin_password.version

  lifecycle {
    # Defender for SQL turns this on. Without this line, every plan would turn it off, and wobump would hold the run.
    ignore_changes = [express_vulnerability_assessment_enabled]
  }
}
