# One resource for each thing that the model can do.

terraform {
  required_providers {
    postgresql = {
      source = "cyrilgdn/postgresql"
    }
  }
}

variable "v" {
  type = number
}

variable "hidden" {
  type      = number
  sensitive = true
}

variable "first" {
  type = number
}

resource "postgresql_role" "app" {
  name                = "app"
  password_wo         = "password"
  password_wo_version = var.v
}

resource "postgresql_role" "hidden" {
  name                = "hidden"
  password_wo         = "password"
  password_wo_version = var.hidden
}

resource "postgresql_role" "first" {
  name                = "first"
  password_wo         = var.first == null ? null : "password"
  password_wo_version = var.first
}

resource "terraform_data" "number" {
  input = var.v
}

resource "terraform_data" "restart" {
  triggers_replace = var.v
  depends_on       = [postgresql_database.shop, terraform_data.shard[0]]
}

# Its owner is optional and computed, and turns unknown with the number.
resource "postgresql_database" "shop" {
  name             = "shop"
  connection_limit = var.v
  owner            = terraform_data.number.output > 0 ? "postgres" : "app"
}

# Enough of them for 10 to sort after 9.
resource "terraform_data" "shard" {
  count = 11
}

module "site" {
  source   = "./site"
  for_each = toset(["us", "eu"])
  v        = var.v
}

module "zone" {
  source = "./zone"
}
