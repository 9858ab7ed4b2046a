# The copy is planned with the version from before the write.

resource "terraform_data" "version" {
  input = module.writer.version
}

ephemeral "azurerm_key_vault_secret" "by_copied_version" {
  name         = "db-password"
  key_vault_id = var.key_vault_id
  version      = terraform_data.version.output
}

resource "postgresql_role" "by_copied_version" {
  name                = "by_copied_version"
  login               = true
  password_wo         = ephemeral.azurerm_key_vault_secret.by_copied_version.value
  password_wo_version = var.password_version
}
