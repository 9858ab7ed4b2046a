variable "db_password_version" {
  type    = number
  default = 1
}

data "azurerm_key_vault" "logistics" {
  name                = "kv-logistics"
  resource_group_name = "secrets"
}

ephemeral "azurerm_key_vault_secret" "db" {
  name         = "tracking-db-password"
  key_vault_id = data.azurerm_key_vault.logistics.id
}

resource "postgresql_role" "tracking" {
  name  = "tracking"
  login = true

  password_wo         = ephemeral.azurerm_key_vault_secret.db.value
  password_wo_version = var.db_password_version
}
