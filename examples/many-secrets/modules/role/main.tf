terraform {
  required_version = ">= 1.11"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.81"
    }
    postgresql = {
      source  = "cyrilgdn/postgresql"
      version = "~> 1.26"
    }
  }
}

variable "name" {
  description = "The role's name. Its password is the secret NAME-password."
  type        = string
}

variable "key_vault_id" {
  description = "The resource id of the vault."
  type        = string
}

variable "password_version" {
  description = "The counter."
  type        = number
}

ephemeral "azurerm_key_vault_secret" "password" {
  name         = "${var.name}-password"
  key_vault_id = var.key_vault_id
}

resource "postgresql_role" "this" {
  name  = var.name
  login = true

  password_wo         = ephemeral.azurerm_key_vault_secret.password.value
  password_wo_version = var.password_version
}
