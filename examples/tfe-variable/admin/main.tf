# This creates the workspace that runs ../main.tf, and the counter in that workspace.

terraform {
  required_providers {
    tfe = {
      source = "hashicorp/tfe"
    }
  }
}

variable "key_vault_id" {
  description = "The resource id of the vault that holds staging's db-password."
  type        = string
}

resource "tfe_workspace" "db" {
  organization = "acme"
  name         = "db-staging"
}

resource "tfe_variable" "key_vault_id" {
  workspace_id = tfe_workspace.db.id
  category     = "terraform"
  key          = "key_vault_id"
  value        = var.key_vault_id
}

resource "tfe_variable" "db_password_version" {
  workspace_id = tfe_workspace.db.id
  category     = "terraform"
  key          = "db_password_version"
  value        = "1"
  description  = "Raised by wobump. Do not lower it."

  # Without this, the next apply here would see the raised counter as drift, and set it back to 1.
  lifecycle {
    ignore_changes = [value]
  }
}
