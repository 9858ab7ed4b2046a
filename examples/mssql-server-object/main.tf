# A SQL server whose secret is described by one object variable, with the counter as one of its keys.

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

  # Registering needs rights on the whole subscription.
  resource_provider_registrations = "none"
}

# In the workspace, set this as an HCL variable. wobump changes the digits of version and nothing else.
#
#   {
#     name         = "reports-admin-password"
#     key_vault_id = "/subscriptions/.../vaults/kv-prod"
#     version      = 1
#   }
#
# It holds no secret, and must be neither sensitive nor ephemeral.
variable "admin_password" {
  description = "Where the password is, and its counter."
  type = object({
    name         = string
    key_vault_id = string
    version      = number
  })
}

# The counter is not a Key Vault version id. Do not pass it here.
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
    # Defender for SQL turns this on. Every plan would then turn it off, and that would hold the rotation.
    ignore_changes = [express_vulnerability_assessment_enabled]
  }
}
