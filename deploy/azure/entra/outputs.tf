output "tenant_id" {
  description = "The tenant's id. Use it as tenant_id in the server's webhook.entra and api.entra."
  value       = data.azuread_client_config.current.tenant_id
}

output "audience" {
  description = "The application's client id. Use it as audience in the server's webhook.entra and api.entra."
  value       = azuread_application.this.client_id
}

output "scope" {
  description = "The API's scope. To get a token, pass it to az account get-access-token --scope."
  value       = "${azuread_application_identifier_uri.this.identifier_uri}/.default"
}

output "webhook" {
  description = "The tenant_id and audience. Pass this as the parent module's webhook_entra."
  value = {
    tenant_id = data.azuread_client_config.current.tenant_id
    audience  = azuread_application.this.client_id
  }

  # A subscription that uses this then waits for the roles that Azure checks.
  depends_on = [azuread_app_role_assignment.event_grid, azuread_app_role_assignment.subscriber]
}
