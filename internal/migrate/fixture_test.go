package migrate

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/scan"
)

type files map[string]string

const (
	vaultID = `"/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv-a"`
	// secret is the value of the data source that [read] declares by the name "s".
	secret    = "data.azurerm_key_vault_secret.s.value"
	providers = "terraform {\nrequired_providers {\npostgresql = { source = \"cyrilgdn/postgresql\" }\n}\n}\n"
)

// hclBlock has its header on one line, and each of the others on a line of its own.
func hclBlock(header string, lines ...string) string {
	return header + " {\n" + strings.Join(append(lines, "}\n"), "\n")
}

func read(name string, more ...string) string {
	return hclBlock(`data "azurerm_key_vault_secret" "`+name+`"`, append([]string{`name = "` + name + `"`, "key_vault_id = " + vaultID}, more...)...)
}

func role(lines ...string) string {
	return hclBlock(`resource "postgresql_role" "r"`, append([]string{`name = "r"`}, lines...)...)
}

func call(name, source string, lines ...string) string {
	return hclBlock(`module "`+name+`"`, append([]string{`source = "` + source + `"`}, lines...)...)
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func wantEqual[T any](t fataler, what string, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// writeTo makes a link of each file whose text starts with "->".
func (all files) writeTo(t fataler, dir string) {
	t.Helper()
	for name, text := range all {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o750))
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
}

func (all files) root(dir string) scan.Root {
	archive := fstest.MapFS{}
	for name, text := range all {
		archive[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return scan.Archive(archive, code.Inputs{Workspace: "w", Directory: dir, Hosted: true}, nil)
}

// migrated plans the migration of some roots in memory, and returns the files that it leaves.
func (all files) migrated(t fataler, dirs ...string) (files, *Migration) {
	t.Helper()
	var roots []scan.Root
	for _, dir := range dirs {
		roots = append(roots, all.root(dir))
	}
	m, err := Plan(roots...)
	must(t, err)
	after := maps.Clone(all)
	for _, f := range m.Files {
		wantEqual(t, f.Name+" before", all[f.Name], string(f.Before))
		after[f.Name] = string(f.After)
	}
	return after, m
}

// summary has a line for each finding.
func summary(findings Findings) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", f.Outcome, f.Reason, f.Address))
	}
	return lines
}
