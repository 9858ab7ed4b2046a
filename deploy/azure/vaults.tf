data "azurerm_key_vault" "this" {
  for_each = var.vaults

  name                = each.key
  resource_group_name = each.value.resource_group_name

  lifecycle {
    # Azure accepts the wrong kind of grant, and then ignores it.
    postcondition {
      condition     = self.rbac_authorization_enabled != each.value.access_policy
      error_message = "The vault ${each.key} uses ${each.value.access_policy ? "Azure RBAC" : "access policies"}. Set access_policy = ${!each.value.access_policy} in its entry under vaults."
    }
  }
}

# Neither grant can read a secret's value.
resource "azurerm_role_assignment" "reader" {
  for_each = { for name, vault in var.vaults : name => vault if !vault.access_policy }

  scope                = data.azurerm_key_vault.this[each.key].id
  role_definition_name = "Key Vault Reader"
  principal_id         = local.identity.principal_id
  # With the type given, Azure does not look for a principal that may not have replicated yet.
  principal_type = "ServicePrincipal"
}

resource "azurerm_key_vault_access_policy" "list" {
  for_each = { for name, vault in var.vaults : name => vault if vault.access_policy }

  key_vault_id       = data.azurerm_key_vault.this[each.key].id
  tenant_id          = local.identity.tenant_id
  object_id          = local.identity.principal_id
  secret_permissions = ["List"]
}
