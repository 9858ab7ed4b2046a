package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim"
)

const moduleRole = "module.app.postgresql_role.this"

// writeOnlyCode takes a secret and a counter through a local module.
var writeOnlyCode = sim.Files{
	"main.tf": `
variable "v" {
  type    = number
  default = 3
}
data "azurerm_key_vault" "prod" { name = "kv-prod" }
ephemeral "azurerm_key_vault_secret" "db" {
  name         = "db-password"
  key_vault_id = data.azurerm_key_vault.prod.id
}
module "app" {
  source   = "./role"
  password = ephemeral.azurerm_key_vault_secret.db.value
  counter  = var.v
}`,
	"role/main.tf": `
variable "password" { ephemeral = true }
variable "counter" {}
resource "postgresql_role" "this" {
  password_wo = var.password
  password_wo_version = var.counter
}`,
}

// edited returns writeOnlyCode with each of some texts replaced by the next.
func edited(pairs ...string) sim.Files {
	files := sim.Files{}
	for name, text := range writeOnlyCode {
		files[name] = strings.NewReplacer(pairs...).Replace(text)
	}
	return files
}

func (s *scene) following(code sim.Files) *sim.Workspace {
	ws := s.world.AddWorkspace(sim.WorkspaceSpec{Name: "app", Code: code})
	ws.AddResourcesOfCode()
	return ws
}

func TestPlansFollowACommit(t *testing.T) {
	inState := edited(`ephemeral "`, `data "`, "ephemeral.", "data.", "password_wo =", "password =", "password_wo_version = var.counter", "")
	literal := edited("var.counter", "3")
	for name, tc := range map[string]struct {
		before, after sim.Files
		// The numbers with which the commit's run sends the secret, and then a run with the counter at 9.
		sent []int64
	}{
		"out of state":                   {inState, writeOnlyCode, []int64{3, 9}},
		"a counter in a literal's place": {literal, writeOnlyCode, []int64{9}},
		"a counter with another number":  {literal, edited("default = 3", "default = 4"), []int64{4, 9}},
		"a literal in a counter's place": {writeOnlyCode, edited("var.counter", "5"), []int64{5}},
		"still in state":                 {inState, inState, nil},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				ws := s.following(tc.before)
				id := must(ws.Commit(tc.after))
				settle()
				equal(t, "the commit's run", ws.Run(id).Status, sim.RunApplied)
				equal(t, "the code", ws.Files(), tc.after)

				ws.SetVariable(sim.Variable{Key: "v", Value: "9"})
				ws.QueueRun(sim.RunSpec{AutoApply: true})
				settle()
				var sent []int64
				for _, send := range ws.Sends() {
					equal(t, "what was sent where", send.Address+" "+send.Value, moduleRole+" "+s.vault.Versions("db-password")[0].Value)
					sent = append(sent, send.Version)
				}
				equal(t, "the numbers", sent, tc.sent)
			})
		})
	}
}

func TestCommitRefuses(t *testing.T) {
	for want, code := range map[string]sim.Files{
		"role/main.tf:2: the variable password is given an ephemeral value": edited("ephemeral = true", ""),
		"password is given an ephemeral value, and is not write-only":       edited("password_wo =", "password ="),
		"password_wo conflicts with password":                               edited("password_wo =", "password = \"\"\npassword_wo ="),
		"a write-only attribute needs its version":                          edited("password_wo_version = var.counter", ""),
		"no value for required variable v":                                  edited("default = 3", ""),
		"no value for required variable counter":                            edited("counter  = var.v", ""),
		"role has no variable other":                                        edited("counter  = var.v", "counter = var.v\nother = 1"),
		"declared twice":                                                    writeOnlyCode.With("more.tf", `variable "v" { default = 1 }`),
		"cannot work out password_wo_version":                               edited("var.counter", "var.counter + 1"),
		"cannot work out password:":                                         edited("ephemeral.", "data."),
		"does not understand version":                                       edited("key_vault_id", "version = \"1\"\nkey_vault_id"),
		"does not understand lifecycle":                                     edited("password_wo =", "lifecycle {}\npassword_wo ="),
		"key_vault_id is missing":                                           edited("key_vault_id", "vault"),
		"adds and removes no resource":                                      edited(`"this"`, `"that"`),
		"the folder other has no code":                                      edited("./role", "./other"),
		"Unclosed configuration block":                                      writeOnlyCode.With("more.tf", "locals {"),
	} {
		t.Run(want, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				ws := s.following(writeOnlyCode)
				resources := ws.Resources()
				if _, err := ws.Commit(code); !strings.Contains(fmt.Sprint(err), want) {
					t.Errorf("got %v", err)
				}
				equal(t, "the code", ws.Files(), writeOnlyCode)
				equal(t, "the resources", fmt.Sprint(ws.Resources()), fmt.Sprint(resources))
			})
		})
	}
}
