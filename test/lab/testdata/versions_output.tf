output "password_versions" {
  value = var.password_versions
}
