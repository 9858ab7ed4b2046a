# Ways to read back a secret that the same apply writes, each with a role of its name. These go
# through the outputs of the module that writes it.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "key_vault_id" {}

variable "password_version" {
  type = number
}

module "writer" {
  source           = "./writer"
  key_vault_id     = var.key_vault_id
  password_version = var.password_version
}

ephemeral "azurerm_key_vault_secret" "by_output_id" {
  name         = basename(module.writer.versionless_id)
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "by_output_id" {
  name                = "by_output_id"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_output_id.value
  password_wo_version = var.password_version
}

ephemeral "azurerm_key_vault_secret" "by_output_version" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
  version      = module.writer.version
}

resource "postgresql_role" "by_output_version" {
  name                = "by_output_version"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_output_version.value
  password_wo_version = var.password_version
}
