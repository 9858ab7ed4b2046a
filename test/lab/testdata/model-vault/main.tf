provider "azurerm" {
  features {}
}

variable "v" {
  type = number
}

ephemeral "azurerm_key_vault_secret" "source" {
  name         = "db-password"
  key_vault_id = local.key_vault_id
}

resource "azurerm_key_vault_secret" "copy" {
  name             = "copy"
  key_vault_id     = local.key_vault_id
  value_wo         = ephemeral.azurerm_key_vault_secret.source.value
  value_wo_version = var.v
}
