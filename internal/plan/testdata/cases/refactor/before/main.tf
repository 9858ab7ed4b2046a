# What ../after starts from.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

resource "postgresql_role" "old_name" {
  name                = "refactored"
  password_wo         = "not-a-secret"
  password_wo_version = 1
}

resource "terraform_data" "old_name" {}

resource "terraform_data" "deleted" {}

resource "terraform_data" "forgotten" {}
