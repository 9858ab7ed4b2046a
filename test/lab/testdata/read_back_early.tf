# More for read-back/writer. Nothing makes this wait for the write.

ephemeral "azurerm_key_vault_secret" "by_name" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "by_name" {
  name                = "by_name"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_name.value
  password_wo_version = var.password_version
}
