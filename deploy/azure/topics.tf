locals {
  # webhook_entra alone already makes the topics and their roles, so that the roles have taken effect
  # when a later apply subscribes.
  wants_events = var.webhook_entra != null
  event_vaults = { for name, vault in var.vaults : name => vault if local.wants_events }

  topics = merge(
    { for name, topic in azurerm_eventgrid_system_topic.this : name => { name = topic.name, principal_id = topic.identity[0].principal_id } },
    { for name, topic in data.azurerm_eventgrid_system_topic.existing : name => { name = topic.name, principal_id = one(topic.identity[*].principal_id) } },
  )
}

# Azure wants a topic in its vault's resource group and region.
resource "azurerm_eventgrid_system_topic" "this" {
  for_each = { for name, vault in local.event_vaults : name => vault if vault.system_topic_name == null }

  name                = each.key
  resource_group_name = each.value.resource_group_name
  location            = data.azurerm_key_vault.this[each.key].location
  source_resource_id  = data.azurerm_key_vault.this[each.key].id
  topic_type          = "Microsoft.KeyVault.vaults"
  tags                = var.tags

  # A storage firewall lets in only this kind of identity.
  identity {
    type = "SystemAssigned"
  }
}

data "azurerm_eventgrid_system_topic" "existing" {
  for_each = { for name, vault in local.event_vaults : name => vault if vault.system_topic_name != null }

  name                = each.value.system_topic_name
  resource_group_name = each.value.resource_group_name

  lifecycle {
    postcondition {
      condition     = lower(self.source_resource_id) == lower(data.azurerm_key_vault.this[each.key].id)
      error_message = "The topic ${self.name} does not belong to the vault ${each.key}. Set system_topic_name to the vault's own topic. To find it, run: az eventgrid system-topic list --resource-group ${self.resource_group_name}"
    }

    postcondition {
      condition     = anytrue([for identity in self.identity : strcontains(identity.type, "SystemAssigned")])
      error_message = "The topic ${self.name} needs a system-assigned identity to store undelivered events. To add one, run: az eventgrid system-topic update --name ${self.name} --resource-group ${self.resource_group_name} --identity systemassigned"
    }
  }
}
