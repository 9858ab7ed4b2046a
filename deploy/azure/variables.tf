variable "name" {
  description = "The name of the identity, and of each event subscription. Two installations that share a vault need different names."
  type        = string
  default     = "wobump"
  nullable    = false

  validation {
    condition     = can(regex("^[a-zA-Z0-9][a-zA-Z0-9-]{2,63}$", var.name))
    error_message = "The name must be 3 to 64 letters, digits and hyphens, and must not start with a hyphen."
  }
}

variable "resource_group_name" {
  description = "An existing resource group. The module creates the identity and the dead-letter storage account in this group, and in the group's location."
  type        = string
  nullable    = false
}

variable "tags" {
  description = "Tags for the identity, the topics and the storage account."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "vaults" {
  description = "The existing vaults, by name. Set system_topic_name if the vault already has a system topic, because Azure allows only one. Set access_policy to true if the vault does not use Azure RBAC."
  type = map(object({
    resource_group_name = string
    system_topic_name   = optional(string)
    access_policy       = optional(bool, false)
  }))
  nullable = false

  validation {
    condition     = length(var.vaults) > 0 && alltrue([for name in keys(var.vaults) : can(regex("^[a-zA-Z0-9-]{3,24}$", name))])
    error_message = "List at least one vault. Each key must be a vault's name, such as kv-prod, and not its URL or id."
  }
}

variable "kubernetes" {
  description = "The Kubernetes service account that may sign in as the identity. Leave it out for a server outside Kubernetes, and the module creates no federated credential."
  type = object({
    oidc_issuer_url = string
    namespace       = optional(string, "wobump")
    service_account = optional(string, "wobump")
  })
  default = null

  validation {
    condition     = var.kubernetes == null ? true : can(regex("^https://\\S+$", var.kubernetes.oidc_issuer_url))
    error_message = "oidc_issuer_url must be the cluster's issuer URL, including any slash at the end. If the cluster has none, enable its OIDC issuer. To get the URL, run: az aks show --name CLUSTER --resource-group GROUP --query oidcIssuerProfile.issuerUrl"
  }
}

variable "existing_identity" {
  description = "An identity to use instead of a new one. For vaults in a second Azure subscription, pass the identity output of the first call of this module."
  type = object({
    client_id    = string
    principal_id = string
    tenant_id    = string
  })
  default = null

  validation {
    condition     = var.existing_identity == null || var.kubernetes == null
    error_message = "Both kubernetes and existing_identity are set, but the module adds a federated credential only to an identity that it creates. Remove one of them."
  }
}

variable "webhook_url" {
  description = "The URL that Event Grid sends events to. Set it only after the server answers there. Without it, the module creates no event subscription, and wobump finds changes by checking the vault regularly."
  type        = string
  default     = null

  validation {
    condition     = var.webhook_url == null || can(regex("^https://[^/?#@\\s]+(/[^?#\\s]*)?/webhooks/eventgrid$", var.webhook_url))
    error_message = "webhook_url must look like https://wobump.example.com/webhooks/eventgrid. Do not add a query such as ?token=, because it would be stored in state. Event Grid signs in with webhook_entra instead."
  }

  validation {
    condition     = var.webhook_url == null || var.webhook_entra != null
    error_message = "webhook_url is set but webhook_entra is not, so the server would refuse every event. Set webhook_entra to the webhook output of the entra submodule."
  }
}

variable "webhook_entra" {
  description = "The Entra tenant and application that Event Grid gets its token for. audience is the application's client id or URI. You can pass the webhook output of the entra submodule."
  type = object({
    tenant_id = string
    audience  = string
  })
  default = null

  validation {
    condition     = var.webhook_entra == null || can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.webhook_entra.tenant_id))
    error_message = "tenant_id must be the tenant's GUID, and not its domain. To get the GUID, run: az account show --query tenantId"
  }

  validation {
    condition     = var.webhook_entra == null || can(regex("^([0-9a-fA-F-]{36}|[a-z]+://\\S+)$", var.webhook_entra.audience))
    error_message = "audience must be the application's client id, or its URI (api://...)."
  }
}

variable "dead_letter" {
  description = "The storage account that the module creates for undelivered events. By default, its name is derived from the resource group and the name variable."
  type = object({
    storage_account_name = optional(string)
    retention_days       = optional(number, 30)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.dead_letter.storage_account_name == null || can(regex("^[a-z0-9]{3,24}$", var.dead_letter.storage_account_name))
    error_message = "storage_account_name must be 3 to 24 lower-case letters and digits."
  }

  validation {
    condition     = can(regex("^[1-9][0-9]{0,4}$", var.dead_letter.retention_days))
    error_message = "retention_days must be a whole number from 1 to 99999."
  }
}

variable "existing_dead_letter_container" {
  description = "Your own container for undelivered events. The module then creates no storage account, and you set the lifecycle and network rules yourself."
  type = object({
    storage_account_id = string
    name               = string
  })
  default = null

  validation {
    condition     = var.existing_dead_letter_container == null || can(regex("(?i)^/subscriptions/.+/Microsoft\\.Storage/storageAccounts/[a-z0-9]+$", var.existing_dead_letter_container.storage_account_id))
    error_message = "storage_account_id must be the resource id of the storage account, and not of the container. To get the id, run: az storage account show --name ACCOUNT --query id"
  }
}
