package bench

import (
	"fmt"
	"strings"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

// A stage is how far one use of a secret has come towards wobump. Its text is the use's code, with the secret's number
// to be filled in.
type stage string

const (
	dataRead = `data "azurerm_key_vault_secret" "s%[1]d" {
  name         = "secret-%[1]d"
  key_vault_id = data.azurerm_key_vault.main.id
}
`
	ephemeralRead = `ephemeral "azurerm_key_vault_secret" "s%[1]d" {
  name         = "secret-%[1]d"
  key_vault_id = data.azurerm_key_vault.main.id
}
`

	inState stage = dataRead + `
resource "azurerm_mssql_server" "s%[1]d" {
  name                         = "sql-%[1]d"
  administrator_login          = "owner"
  administrator_login_password = data.azurerm_key_vault_secret.s%[1]d.value
}
`
	inStateThroughModule stage = dataRead + `
module "s%[1]d" {
  source = "./modules/role"

  name     = "role_%[1]d"
  password = data.azurerm_key_vault_secret.s%[1]d.value
}
`
	inStateForGood stage = dataRead + `
resource "azurerm_windows_virtual_machine" "s%[1]d" {
  name           = "vm-%[1]d"
  admin_username = "owner"
  admin_password = data.azurerm_key_vault_secret.s%[1]d.value
}
`
	literalVersion stage = ephemeralRead + `
resource "kubernetes_secret_v1" "s%[1]d" {
  metadata {
    name = "secret-%[1]d"
  }

  data_wo          = { value = ephemeral.azurerm_key_vault_secret.s%[1]d.value }
  data_wo_revision = 2
}
`
	readyToBind stage = ephemeralRead + `
variable "s%[1]d_version" {
  type    = number
  default = 1
}

resource "postgresql_role" "s%[1]d" {
  name                = "role_%[1]d"
  password_wo         = ephemeral.azurerm_key_vault_secret.s%[1]d.value
  password_wo_version = var.s%[1]d_version
}
`
)

// stageMix has most secrets in state, as public code has them.
var stageMix = []stage{
	inState, readyToBind, inStateThroughModule, literalVersion, inState, inStateForGood, inStateThroughModule, readyToBind, inState, literalVersion,
}

const (
	vaultCode = `data "azurerm_key_vault" "main" {
  name                = "kv-main"
  resource_group_name = "secrets"
}
`
	providersCode = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`
	roleModule = providersCode + `
variable "name" {
  type = string
}

variable "password" {
  type      = string
  sensitive = true
}

resource "postgresql_role" "this" {
  name     = var.name
  login    = true
  password = var.password
}
`
	otherResource = `resource "azurerm_storage_account" "other_%[1]d" {
  name                     = "st%[1]d"
  resource_group_name      = "apps"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "ZRS"
  tags                     = { team = "platform", cost_centre = "%[1]d" }
}

`
	registryCall = "module \"network\" {\n  source  = %q\n  version = \"~> 1.0\"\n}\n"
	gitCall      = "module \"agents\" {\n  source = \"git::https://git.example/agents.git\"\n}\n"

	// otherResources is how many resources without a secret each root and each registry module has.
	otherResources  = 40
	registryModules = 5
)

// rootWith returns a root module that has a use at the given stage for each secret, by the secret's number.
func rootWith(uses map[int]stage) sim.Files {
	files := sim.Files{"providers.tf": providersCode, "vault.tf": vaultCode, "other.tf": otherCode(), "modules/role/main.tf": roleModule}
	for secret, stage := range uses {
		files[fmt.Sprintf("s%d.tf", secret)] = fmt.Sprintf(string(stage), secret)
	}
	return files
}

func otherCode() string {
	var code strings.Builder
	for i := range otherResources {
		fmt.Fprintf(&code, otherResource, i)
	}
	return code.String()
}

// An estate is an organization that has not met wobump.
type estate struct {
	sandbox.FleetSpec
	// uses counts them by stage, and unread the modules that cannot be fetched.
	uses   map[stage]int
	unread int
}

// addEstate gives each workspace secrets at several stages, and a variable set. Every third calls a module of the private
// registry, and every thirtieth one from Git.
func addEstate(world *sim.World, spec sandbox.FleetSpec) estate {
	e := estate{FleetSpec: spec, uses: map[stage]int{}}
	var sources []string
	for i := range registryModules {
		sources = append(sources, world.PublishModule(fmt.Sprintf("network-%d/azurerm", i), "1.0.0", sim.Files{"main.tf": otherCode()}))
	}
	for w := range spec.Workspaces {
		uses := map[int]stage{}
		for secret := w; secret < spec.Secrets; secret += spec.Workspaces {
			stage := stageMix[(w+len(uses))%len(stageMix)]
			uses[secret] = stage
			e.uses[stage]++
		}
		files := rootWith(uses)
		if w%3 == 0 {
			files["network.tf"] = fmt.Sprintf(registryCall, sources[w%registryModules])
		}
		if w%30 == 0 {
			files["agents.tf"] = gitCall
			e.unread++
		}
		set := sim.VariableSet{Name: "azure", Variables: []sim.Variable{{Key: "ARM_CLIENT_ID", Value: "shared", Env: true}}}
		sandbox.FollowCode(world, world.AddWorkspace(sim.WorkspaceSpec{
			Name: fmt.Sprintf("app-%04d", w), Code: files, VariableSets: []sim.VariableSet{set},
		}))
	}
	return e
}

// leastCalls are those without which the estate's code cannot be read: the list, 100 workspaces a page; each workspace's
// variables, variable sets and archive; and each registry module's versions and archive.
func (e estate) leastCalls() int { return (e.Workspaces+99)/100 + 3*e.Workspaces + 2*registryModules }
