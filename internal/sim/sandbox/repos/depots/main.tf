data "azurerm_key_vault" "logistics" {
  name                = "kv-logistics"
  resource_group_name = "secrets"
}

data "azurerm_key_vault_secret" "scanner" {
  name         = "scanner-admin"
  key_vault_id = data.azurerm_key_vault.logistics.id
}

# A virtual machine has no write-only argument for its password.
resource "azurerm_windows_virtual_machine" "scanner" {
  name           = "vm-scanner"
  admin_username = "depot"
  admin_password = data.azurerm_key_vault_secret.scanner.value
}
