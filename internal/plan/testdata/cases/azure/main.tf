# A server that is sent one Key Vault secret, and another secret that Terraform writes. Their versions are numbers.

provider "azurerm" {
  features {}
}

variable "key_vault_id" {}

variable "counter" {
  type    = number
  default = 1
}

variable "secret_counter" {
  type    = number
  default = 1
}

ephemeral "azurerm_key_vault_secret" "admin" {
  name         = "sql-admin"
  key_vault_id = var.key_vault_id
}

resource "azurerm_mssql_server" "main" {
  name                = "acme-sql"
  resource_group_name = "data"
  location            = "westeurope"
  version             = "12.0"

  administrator_login                     = "sqladmin"
  administrator_login_password_wo         = ephemeral.azurerm_key_vault_secret.admin.value
  administrator_login_password_wo_version = var.counter
}

resource "azurerm_key_vault_secret" "written" {
  name             = "API-Key"
  key_vault_id     = var.key_vault_id
  value_wo         = "not-a-secret"
  value_wo_version = var.secret_counter
}
