# The old way: a password that is merely sensitive.
variable "control" {
  type      = string
  sensitive = true
}

resource "postgresql_role" "control" {
  name     = "control"
  login    = true
  password = var.control
}
