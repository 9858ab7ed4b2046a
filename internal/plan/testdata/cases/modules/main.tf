# A map of counters feeds the instances of a module, and an output.

variable "counters" {
  type    = map(number)
  default = { api = 1, worker = 1, unused = 1 }
}

module "service" {
  source   = "./service"
  for_each = toset(["api", "worker"])

  name     = each.key
  counters = var.counters
}

output "counters" {
  value = var.counters
}
