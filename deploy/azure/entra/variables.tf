variable "name" {
  description = "The application's display name."
  type        = string
  default     = "wobump"
  nullable    = false
}

variable "owners" {
  description = "The object ids of the application's owners, who can give themselves any role. The default is whoever runs Terraform."
  type        = set(string)
  default     = null
}

variable "subscribers" {
  description = "The users or service principals that create or update the event subscriptions, as label = object id. The default is whoever runs Terraform."
  type        = map(string)
  default     = null

  validation {
    condition     = var.subscribers == null ? true : alltrue([for id in values(var.subscribers) : can(regex(local.guid, id))])
    error_message = "Each subscriber must be an object id, and not a name. To get a user's id, run: az ad user show --id NAME --query id"
  }
}

variable "team_roles" {
  description = "More app roles, for teams. For each role, add an entry with the same name to the server's api.entra.roles. That entry says what the role may do."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for role in var.team_roles : can(regex("^[A-Za-z0-9][A-Za-z0-9._-]{0,119}$", role))])
    error_message = "Name each role with up to 120 letters, digits, dots, hyphens and underscores."
  }
}

variable "api_roles" {
  description = "Who may call the API. Each key is a role: viewer, operator, admin or one of team_roles. Under it, list users, groups or service principals as label = object id."
  type        = map(map(string))
  default     = {}
  nullable    = false

  validation {
    condition     = length(setsubtract(keys(var.api_roles), setunion(["viewer", "operator", "admin"], var.team_roles))) == 0
    error_message = "api_roles has an unknown role. Use viewer, operator or admin, or add the role to team_roles."
  }

  validation {
    condition     = alltrue([for id in flatten([for members in values(var.api_roles) : values(members)]) : can(regex(local.guid, id))])
    error_message = "Each member must be an object id, and not a name. To get a group's id, run: az ad group show --group NAME --query id"
  }
}

variable "event_grid_client_id" {
  description = "The application id of Microsoft.EventGrid in your cloud. The default is its id in the public cloud."
  type        = string
  default     = "4962773b-9cdb-44cf-a8bf-237846a00ab7"
  nullable    = false

  validation {
    condition     = can(regex(local.guid, var.event_grid_client_id))
    error_message = "event_grid_client_id must be a GUID. To get it, run: az ad sp list --display-name Microsoft.EventGrid --query '[].appId'"
  }
}

locals {
  guid = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
}
