# Many secrets, with one map variable and a module. When wobump raises one key, only that key's role is updated.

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
      name = "db-shared"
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
  description = "The resource id of the vault that holds a secret named ROLE-password for each role."
  type        = string
}

# In the workspace, set this as an HCL variable:
#
#   {
#     billing = 1
#     orders  = 1
#     search  = 1
#   }
variable "password_versions" {
  description = "A counter for each role."
  type        = map(number)
}

# The roles are listed here, and not taken from the map. If someone deletes a key from the workspace's
# variable, the plan then fails instead of dropping that role.
module "role" {
  source   = "./modules/role"
  for_each = toset(["billing", "orders", "search"])

  name             = each.key
  key_vault_id     = var.key_vault_id
  password_version = var.password_versions[each.key]
}
