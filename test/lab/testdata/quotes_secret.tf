# In one stage of a run the provider is given the password for an sslmode, which its error quotes.
variable "fails_in" {
  type    = string
  default = "none"
}

provider "postgresql" {
  sslmode = var.fails_in == (terraform.applying ? "apply" : "plan") ? var.password : "disable"
}
