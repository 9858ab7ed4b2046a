package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/config"
)

func bindingTo(workspace string) string { return strings.Replace(oneBinding, "orders", workspace, 1) }

func TestInclude(t *testing.T) {
	t.Parallel()
	elsewhere := t.TempDir()
	write(t, elsewhere, files{"far.yaml": bindingTo("far")})
	dir := folder(t, files{
		mainFile: bindingTo("main") + "defaults: {retries: 7}\n" +
			"include: [d/b.yaml, d/*.yaml, '*.yaml', none/*.yaml, teams/*/w.yml, '" + filepath.Join(elsewhere, "*") + "']",
		"d/a.yaml":          bindingTo("a"),
		"d/b.yaml":          bindingTo("b"),
		"d/empty.yaml":      "# none yet\n",
		"d/.draft.yaml":     "[",
		"d/folder.yaml/not": "[",
		"teams/x/w.yml":     bindingTo("x"),
	})
	must(t, os.Symlink("a.yaml", filepath.Join(dir, "d/link.yaml")))

	var workspaces []string
	for _, b := range mustLoad(t, dir, nil).Bindings {
		workspaces = append(workspaces, string(b.Workspace))
		wantEqual(t, 7, b.Retries)
	}
	wantEqual(t, []string{"main", "b", "a", "x", "far"}, workspaces)
}

func TestIncludeFaults(t *testing.T) {
	t.Parallel()
	wantOneFaultEach(t, "include: ", map[string]string{
		"a.yaml":        "1: include: …write a list",
		"[hunter2]":     "1: include[0]: the file cannot be read",
		"[~/*.yaml]":    "1: include[0]: ~ is not expanded",
		"[.]":           "1: include[0]: the path is a folder",
		"[d/**/a.yaml]": "1: include[0]: ** is not supported",
		"['a[.yaml']":   "1: include[0]: the pattern is malformed",
		"[key/*.yaml]":  "1: include[0]: the folder cannot be read",
		"[key]":         "key:1: the value has the wrong type",
	})
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	const none = "bindings: the configuration files have no bindings"
	for text, want := range map[string][]string{
		minimal:                              nil,
		"include: [d/*.yml]":                 {"include[0]: the entry matches no file", none},
		"include: [d/*.yaml, d/a.*]":         nil,
		"include: [d/*.yaml, e/*, '*.yaml']": {"include[1]: the entry matches no file", "include[2]: the entry matches no file"},
	} {
		cfg := mustLoad(t, folder(t, files{mainFile: text, "d/a.yaml": oneBinding}), nil)
		var got []string
		for _, warning := range cfg.Warnings {
			got = append(got, warning.Key+": "+warning.Cause)
		}
		wantEqual(t, want, got)
		wantEqual(t, text == minimal, cfg.MayBeEmpty)
	}
}

func TestDanglingLinkIsAFault(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{mainFile: "include: ['*.yaml']"})
	must(t, os.Symlink("gone", filepath.Join(dir, "link.yaml")))
	wantFaults(t, dir, nil, "link.yaml: the file cannot be read")
}

func TestFingerprint(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{mainFile: "include: [d/*.yaml, later.yaml]", "d/a.yaml": "1"})
	put := func(name, text string) func() { return func() { write(t, dir, files{name: text}) } }
	remove := func(name string) func() { return func() { must(t, os.Remove(filepath.Join(dir, name))) } }
	steps := []struct {
		name    string
		do      func()
		differs bool
	}{
		{"same content again", put("d/a.yaml", "1"), false},
		{"a file not included", put("e/c.yaml", "1"), false},
		{"included content", put("d/a.yaml", "2"), true},
		{"a new empty match", put("d/b.yaml", ""), true},
		{"a match removed", remove("d/a.yaml"), true},
		{"a missing file appears", put("later.yaml", ""), true},
		{"other patterns, and a fault", put(mainFile, "include: [e/*.yaml]\nunknown: 1"), true},
		{"newly included content", put("e/c.yaml", "2"), true},
		{"content no longer included", put("d/b.yaml", "2"), false},
		{"main file unparsable", put(mainFile, "["), true},
		{"main file empty", put(mainFile, ""), true},
		{"main file removed", remove(mainFile), true},
	}
	fingerprinter := config.Fingerprinter{Path: filepath.Join(dir, mainFile)}
	for _, step := range steps {
		before := fingerprinter.Take()
		step.do()
		if differs := fingerprinter.Take() != before; differs != step.differs {
			t.Errorf("%s: differs = %t; want %t", step.name, differs, step.differs)
		}
	}
}
