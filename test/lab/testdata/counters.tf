# More roles for the plain configuration, whose counters have defaults.

variable "versions" {
  type    = map(number)
  default = { orders = 4, search = 9 }
}

variable "reports_version" {
  type    = number
  default = 1
}

resource "postgresql_role" "each" {
  for_each = var.versions

  name                = each.key
  login               = true
  password_wo         = var.password
  password_wo_version = each.value
}

resource "postgresql_role" "reports" {
  name                = "reports"
  password_wo         = var.password
  password_wo_version = var.reports_version
}
