# Versions in nested blocks. The provider updates a channel in place, and replaces a check.

# With a token, the provider looks for no other credential.
provider "google" {
  project      = "acme"
  access_token = "not-a-token"
}

variable "counter" {
  type    = number
  default = 1
}

resource "google_monitoring_notification_channel" "pager" {
  type = "webhook_basicauth"

  sensitive_labels {
    password_wo         = "not-a-secret"
    password_wo_version = var.counter
  }
}

resource "google_monitoring_uptime_check_config" "site" {
  display_name = "site"
  timeout      = "10s"

  monitored_resource {
    type   = "uptime_url"
    labels = { host = "example.com" }
  }

  http_check {
    auth_info {
      username            = "probe"
      password_wo         = "not-a-secret"
      password_wo_version = var.counter
    }
  }
}
