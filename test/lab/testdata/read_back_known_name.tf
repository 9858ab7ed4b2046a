# More for read-back/writer. All that these ask for is known before the secret exists.

ephemeral "azurerm_key_vault_secret" "by_depends_on" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
  depends_on   = [azurerm_key_vault_secret.db]
}

resource "postgresql_role" "by_depends_on" {
  name                = "by_depends_on"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_depends_on.value
  password_wo_version = var.password_version
}

ephemeral "azurerm_key_vault_secret" "by_reference" {
  name         = azurerm_key_vault_secret.db.name
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "by_reference" {
  name                = "by_reference"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_reference.value
  password_wo_version = var.password_version
}
