package sandbox

import (
	"fmt"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

const (
	vaultBlock = `data "azurerm_key_vault" "%[1]s" {
  name                = "%[2]s"
  resource_group_name = "secrets"
}
`
	counterBlock = `variable "%s" {
  type = number
}
`
	mapBlock = `variable "%s" {
  type = map(number)
}
`
	readBlock = `%[1]s "azurerm_key_vault_secret" "%[2]s" {
  name         = "%[3]s"
  key_vault_id = data.azurerm_key_vault.%[2]s.id
}
`
	writeBlocks = `ephemeral "random_password" "%[1]s" {
  length = 32
}

resource "azurerm_key_vault_secret" "%[3]s" {
  name             = "%[2]s"
  key_vault_id     = data.azurerm_key_vault.%[1]s.id
  value_wo         = ephemeral.random_password.%[1]s.result
  value_wo_version = var.%[3]s
}
`
)

// writeOnlyArguments take a value and its version, by the type of the resource.
var writeOnlyArguments = map[string]string{ //nolint:gosec // These are names of arguments.
	"postgresql_role":      "  password_wo         = %s\n  password_wo_version = %s\n",
	"kubernetes_secret_v1": "  data_wo          = { value = %s }\n  data_wo_revision = %s\n",
	"azurerm_mssql_server": "  administrator_login_password_wo         = %s\n  administrator_login_password_wo_version = %s\n",
}

// label is the name of the binding's resource, which its other blocks and its file share.
func (b Binding) label() string {
	_, name, _ := strings.Cut(b.Address, ".")
	return name
}

func (b Binding) file() string { return b.label() + ".tf" }

// code returns Terraform that is wired as the binding says. It leaves out the arguments that do not bear on the secret,
// since only wobump reads it.
func (b Binding) code() string {
	source := fmt.Sprintf(readBlock, "ephemeral", b.label(), b.Name)
	value := "ephemeral.azurerm_key_vault_secret." + b.label() + ".value"
	if b.Produces() {
		source = fmt.Sprintf(writeBlocks, b.label(), b.Name, b.Variable)
		value = "ephemeral.random_password." + b.label() + ".result"
	}
	kind, _, _ := strings.Cut(b.Address, ".")
	if b.Key != "" {
		return b.blocks(source, fmt.Sprintf(writeOnlyArguments[kind], value, "var."+b.Variable+"."+b.Key))
	}
	arguments := fmt.Sprintf(writeOnlyArguments[kind], value, "var."+b.Variable)
	return fmt.Sprintf(counterBlock, b.Variable) + "\n" + b.blocks(source, arguments)
}

// codeWithoutCounter has a constant for the version, although the variable is declared.
func (b Binding) codeWithoutCounter() string {
	return strings.Replace(b.code(), "var."+b.Variable, "1", 1)
}

// codeInState sends the secret to an ordinary argument, as code did before write-only ones.
func (b Binding) codeInState() string {
	return b.blocks(fmt.Sprintf(readBlock, "data", b.label(), b.Name), "  password = data.azurerm_key_vault_secret."+b.label()+".value\n")
}

// codeByEnvironment takes the first word of the secret's name from the variable env, whose default is that word.
func (b Binding) codeByEnvironment() string {
	env, rest, _ := strings.Cut(b.Name, "-")
	return fmt.Sprintf("variable \"env\" {\n  default = %q\n}\n\n", env) + strings.Replace(b.code(), b.Name, "${var.env}-"+rest, 1)
}

func (b Binding) blocks(source, arguments string) string {
	kind, _, _ := strings.Cut(b.Address, ".")
	return fmt.Sprintf(vaultBlock+"\n%[3]s\nresource %[4]q %[1]q {\n%[5]s}\n", b.label(), b.Vault, source, kind, arguments)
}

// A repository holds the code of workspaces, by their names, until they are created.
type repository map[string]sim.Files

func repositoryOf(bindings []Binding) repository {
	r := repository{}
	for _, b := range bindings {
		r.write(b, b.code())
	}
	return r
}

// write adds or replaces the file of a binding's resource.
func (r repository) write(b Binding, code string) {
	r[b.Workspace] = r[b.Workspace].With(b.file(), code)
	if b.Key != "" {
		r[b.Workspace][b.Variable+".tf"] = fmt.Sprintf(mapBlock, b.Variable)
	}
}

// addTo creates the workspaces of some bindings with their code, and adds those bindings to the world.
func (r repository) addTo(world *sim.World, bindings []Binding) {
	for _, b := range bindings {
		if world.Workspace(b.Workspace) == nil {
			world.AddWorkspace(sim.WorkspaceSpec{Name: b.Workspace, Code: r[b.Workspace]})
		}
		b.AddTo(world)
	}
}
