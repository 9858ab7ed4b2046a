resource "wobump_binding" "db" {
  secret    = "kv-prod/db-password" # or a secret's versionless_id
  workspace = "db-prod"             # or a tfe_workspace's id
  variable  = "db_password_version"
}

# This counter is one key of a map. The rotation's run may also update the Deployment.
resource "wobump_binding" "api" {
  secret        = "kv-prod/api-key"
  workspace     = "app-prod"
  variable      = "secret_versions"
  key           = ["api_key"]
  resources     = ["module.app.kubernetes_secret_v1.api"]
  allow_changes = ["kubernetes_deployment_v1.api"]
}

# This workspace generates the password and writes it to the vault. wobump renews it every 90 days.
resource "wobump_binding" "sql" {
  secret    = "kv-prod/sql-admin"
  workspace = "sql-prod"
  variable  = "password_version"

  renew = {
    every   = "90d"
    windows = ["Mon-Fri 09:00-16:00 Europe/Berlin"]
  }
}
