# Each error and the warning quote the secret. The tests name lines of this file.

variable "secret" {
  type = string
}

variable "fails_in" {
  type = string
}

locals {
  in_plan = var.fails_in == "plan"
}

check "warning" {
  assert {
    condition     = var.secret == ""
    error_message = var.secret
  }
}

# Its summary quotes the secret, and it has no place.
data "terraform_remote_state" "summary" {
  count   = local.in_plan ? 1 : 0
  backend = "local"
  config  = { path = "main.tf/${var.secret}" }
}

# Its detail is the secret.
resource "terraform_data" "detail" {
  lifecycle {
    precondition {
      condition     = !local.in_plan
      error_message = var.secret
    }
  }
}

# Its instance key, its output and its detail quote the secret.
resource "terraform_data" "provisioned" {
  for_each = toset([var.secret])

  provisioner "local-exec" {
    command     = "printenv SECRET; exit 1"
    environment = { SECRET = var.secret }
  }
}
