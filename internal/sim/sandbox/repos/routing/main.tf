data "azurerm_key_vault" "logistics" {
  name                = "kv-logistics"
  resource_group_name = "secrets"
}

ephemeral "azurerm_key_vault_secret" "maps" {
  name         = "maps-api-key"
  key_vault_id = data.azurerm_key_vault.logistics.id
}

resource "kubernetes_secret_v1" "maps" {
  metadata {
    name = "maps"
  }

  data_wo          = { key = ephemeral.azurerm_key_vault_secret.maps.value }
  data_wo_revision = 3
}
