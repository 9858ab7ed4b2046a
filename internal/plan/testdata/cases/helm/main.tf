# A release of an empty chart, and a resource that reads from it.

variable "counter" {
  type    = number
  default = 2
}

variable "read_metadata" {
  default = false
}

resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"

  set_wo          = [{ name = "password", value = "not-a-secret" }]
  set_wo_revision = var.counter
}

resource "terraform_data" "reader" {
  triggers_replace = var.read_metadata ? helm_release.app.metadata.namespace : helm_release.app.namespace
}
