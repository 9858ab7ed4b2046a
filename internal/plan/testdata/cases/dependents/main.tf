# What a bump drags along.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "counter" {
  type    = number
  default = 1
}

resource "postgresql_role" "app" {
  name                = "dependents"
  password_wo         = "not-a-secret"
  password_wo_version = var.counter
}

resource "terraform_data" "annotation" {
  input = var.counter
}

resource "terraform_data" "restart" {
  triggers_replace = var.counter
}

resource "terraform_data" "rollout" {
  triggers_replace = var.counter

  lifecycle {
    create_before_destroy = true
  }
}

# While the role has a change pending, this is read only at apply.
data "postgresql_schemas" "all" {
  database   = "postgres"
  depends_on = [postgresql_role.app]
}

resource "terraform_data" "reader" {
  input = data.postgresql_schemas.all.schemas
}
