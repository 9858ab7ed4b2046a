# With no provider to start, a plan takes a fraction of a second.

variable "v" {
  type = number
}

variable "m" {
  type = any
}

resource "terraform_data" "plain" {
  triggers_replace = var.v
}

resource "terraform_data" "keyed" {
  triggers_replace = tonumber(var.m.a.b)
}

resource "terraform_data" "unwired" {}
