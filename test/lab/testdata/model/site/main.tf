variable "v" {}

resource "terraform_data" "web" {
  for_each         = toset(["a.b"])
  triggers_replace = var.v
}

module "edge" {
  source = "./edge"
}
