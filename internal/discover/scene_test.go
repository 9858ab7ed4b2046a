package discover_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

var scope = discover.Scope{Organization: "acme", Address: "https://app.terraform.io"}

// The blocks of code. Each lies in a file of its own, and its use or data source is on the first line.
const (
	vault = `key_vault_id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-a"`

	counter   = `variable "v" { default = 7 }`
	ephemeral = `ephemeral "azurerm_key_vault_secret" "db" {` + "\nname = \"db\"\n" + vault + "\n}"
	data      = `data "azurerm_key_vault_secret" "db" {` + "\nname = \"db\"\n" + vault + "\n}"
	unnamed   = `data "azurerm_key_vault_secret" "db" {` + "\nname = random_id.x.hex\n" + vault + "\n}\n" + `resource "random_id" "x" {}`
	pinned    = `ephemeral "azurerm_key_vault_secret" "db" {` + "\nname = \"db\"\nversion = \"0123\"\n" + vault + "\n}"
	gitModule = `module "m" { source = "git::https://example.com/m.git" }`
	producer  = `ephemeral "random_password" "db" { length = 9 }` + "\n" +
		`resource "azurerm_key_vault_secret" "db" {` + "\nname = \"db\"\nvalue_wo = ephemeral.random_password.db.result\nvalue_wo_version = var.v\n" + vault + "\n}"

	plainWrite = `resource "azurerm_key_vault_secret" "db" {` + "\nvalue = \"x\"\nname = \"db\"\n" + vault + "\n}"
	plainRole  = `resource "postgresql_role" "app" { password = data.azurerm_key_vault_secret.db.value }`
)

// role is a write-only use of ephemeral or data, on the second line.
func role(from, version string) string {
	return "resource \"postgresql_role\" \"app\" {\npassword_wo = " + from + ".azurerm_key_vault_secret.db.value\npassword_wo_version = " + version + "\n}"
}

// A scene is one workspace before it is judged.
type scene struct {
	remote.Workspace
	// source is in source.tf and use in use.tf.
	source, use string
	migration   migrate.Findings
	discover.Configured
}

// reported returns the workspace as a report on it alone has it.
func (s scene) reported() *discover.Workspace {
	return discover.NewReport(scope, []*discover.Workspace{s.judged()}).Workspaces[0]
}

func (s scene) judged() *discover.Workspace {
	if s.Name == "" {
		s.Name = "orders"
	}
	if evidence, ok := discover.WithoutDownload(&s.Workspace); ok {
		return discover.NewWorkspace(&s.Workspace, evidence, s.Configured)
	}
	files := fstest.MapFS{"counter.tf": {Data: []byte(counter)}, "source.tf": {Data: []byte(s.source)}, "use.tf": {Data: []byte(s.use)}}
	root := scan.Archive(files, code.Inputs{Workspace: s.Name}, nil)
	reading, _, err := root.Reading()
	if err != nil {
		panic(err)
	}
	report, err := root.Report()
	if err != nil {
		panic(err)
	}
	return discover.NewWorkspace(&s.Workspace, discover.Evidence{Reading: reading, Report: report, Migration: s.migration}, s.Configured)
}

func finding(outcome migrate.Outcome, address, file string, line int) migrate.Finding {
	return migrate.Finding{File: file, Line: line, Address: address, Outcome: outcome, Message: "it is odd", Remedy: "make it even"}
}

var movedRole = migrate.Findings{finding(migrate.Moved, "postgresql_role.app", "use.tf", 1)}

// outline describes each use as "step status secret address", and marks those in state.
func outline(uses []*discover.Use) string {
	var lines []string
	for _, u := range uses {
		line := strings.Join(strings.Fields(fmt.Sprint(u.Step, " ", u.Status, " ", u.Secret, " ", u.Address)), " ")
		if u.InState {
			line += " (state)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
