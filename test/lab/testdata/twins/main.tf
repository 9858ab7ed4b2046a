# Roles whose bindings would show green although the bound secret does not reach them, each beside a twin that it does reach.

provider "azurerm" {
  features {}
}

variable "key_vault_id" {}

variable "env" {
  default = "dev"
}

variable "pinned_version" {}

variable "versions" {
  type = map(number)
}

locals {
  roles = {
    by_env      = { secret = "${var.env}-orders", version = null }
    by_env_twin = { secret = "${var.env}-search", version = null }
    pinned      = { secret = "pinned", version = var.pinned_version }
    unpinned    = { secret = "unpinned", version = null }
    first       = { secret = "shared", version = null }
    second      = { secret = "shared", version = null }
    first_twin  = { secret = "shared-twin", version = null }
    second_twin = { secret = "shared-twin", version = null }
    stale       = { secret = "stale", version = null }
    fresh       = { secret = "fresh", version = null }
  }
}

module "role" {
  source   = "./role"
  for_each = local.roles

  name           = each.key
  secret         = each.value.secret
  secret_version = each.value.version
  key_vault_id   = var.key_vault_id
  counter        = var.versions[each.key]
}
