# Many secrets through one map variable and a module. A bump of one key updates that key's role alone.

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

  # Registering needs rights on the whole subscription.
  resource_provider_registrations = "none"
}

# The workspace's environment variables PGHOST, PGUSER and PGPASSWORD say where and who.
provider "postgresql" {}

variable "key_vault_id" {
  description = "The resource id of the vault that holds a ROLE-password for each role."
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

# The roles are listed here, not taken from the map. A key that goes missing from the workspace then
# fails the plan, where it would otherwise drop a role.
module "role" {
  source   = "./modules/role"
  for_each = toset(["billing", "orders", "search"])

  name             = each.key
  key_vault_id     = var.key_vault_id
  password_version = var.password_versions[each.key]
}
