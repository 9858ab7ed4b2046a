data "azurerm_key_vault" "logistics" {
  name                = "kv-logistics"
  resource_group_name = "secrets"
}

data "azurerm_key_vault_secret" "sql_admin" {
  name         = "fleet-sql-admin"
  key_vault_id = data.azurerm_key_vault.logistics.id
}

resource "azurerm_mssql_server" "fleet" {
  name                         = "sql-fleet"
  administrator_login          = "fleet"
  administrator_login_password = data.azurerm_key_vault_secret.sql_admin.value
}

data "azurerm_key_vault_secret" "drivers" {
  name         = "drivers-db-password"
  key_vault_id = data.azurerm_key_vault.logistics.id
}

# The drivers' app logs in with this role.
module "drivers" {
  source = "./modules/role"

  name     = "drivers"
  password = data.azurerm_key_vault_secret.drivers.value
}
