resource "terraform_data" "record" {}
