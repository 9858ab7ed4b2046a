output "client_id" {
  description = "The identity's client id, for the chart or AZURE_CLIENT_ID."
  value       = local.identity.client_id
}

output "tenant_id" {
  description = "The identity's tenant id, for the chart or AZURE_TENANT_ID."
  value       = local.identity.tenant_id
}

output "identity" {
  description = "The identity's client_id, principal_id and tenant_id. Pass it as existing_identity when you call this module for another Azure subscription."
  value       = local.identity
}

output "identity_id" {
  description = "The resource id of the identity that the module created. Use it to attach the identity to a virtual machine or a container app."
  value       = one(azurerm_user_assigned_identity.this[*].id)
}

output "event_subscription_ids" {
  description = "The ids of the event subscriptions, by vault. It is empty if webhook_url is not set."
  value       = { for name, subscription in azurerm_eventgrid_system_topic_event_subscription.this : name => subscription.id }
}

output "dead_letter_container" {
  description = "The storage_account_id and name of the container that stores undelivered events, if there is one."
  value       = local.dead_letter_container
}
