terraform {
  required_providers {
    wobump = { source = "wobump.internal/wobump/wobump" }
  }
}

# "ephemeral" keeps the token out of saved plans. If you do not set it, the provider uses WOBUMP_API_TOKEN.
variable "wobump_token" {
  type      = string
  default   = null
  sensitive = true
  ephemeral = true
}

provider "wobump" {
  endpoint = "https://wobump.example.com" # or WOBUMP_SERVER
  token    = var.wobump_token
}
