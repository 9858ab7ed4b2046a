# A key that someone else issues. Terraform stores it in Key Vault, and never in state. To rotate it, put the new
# key in the workspace's variable api_key, and run: wobump rotate kv-prod/payments-api-key --reason "new key"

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
      name = "payments-secrets"
    }
  }
}

provider "azurerm" {
  features {}

  # Registering resource providers would need permissions on the whole subscription.
  resource_provider_registrations = "none"
}

variable "key_vault_id" {
  description = "The resource id of the vault that will hold payments-api-key."
  type        = string
}

# "ephemeral" keeps the key out of saved plans. "sensitive" alone would not.
variable "api_key" {
  description = "The key. Mark it sensitive in the workspace too."
  type        = string
  ephemeral   = true
  sensitive   = true
}

variable "api_key_version" {
  description = "The counter. Set it to 1 in the workspace. wobump raises it for each rotation."
  type        = number
}

resource "azurerm_key_vault_secret" "api_key" {
  name         = "payments-api-key"
  key_vault_id = var.key_vault_id

  value_wo         = var.api_key
  value_wo_version = var.api_key_version
}
