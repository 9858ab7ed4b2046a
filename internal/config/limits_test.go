package config_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/config"
)

// numbered repeats a text, with each # replaced by the number of the repeat.
func numbered(text string, times int) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func TestLimits(t *testing.T) {
	t.Parallel()
	var bomb, indented strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := range 99 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		fmt.Fprintf(&indented, "%*sk:\n", i, "")
	}
	const omitted = "…too many keys and list entries have no value"
	wantOneFaultEach(t, "", map[string]string{
		strings.Repeat("#", 8<<20+1):                      " the file cannot be read: it is larger than 8 MiB; move some bindings",
		"a: [" + strings.Repeat("1,", 1_000_000):          "1: the file has more than 840000 keys, values and punctuation marks; move some bindings",
		"b: [" + strings.Repeat("1,", 450_000):            "1: the file has more than 840000 keys, values and punctuation marks; move some bindings",
		"a:\n  'b" + strings.Repeat("\t", 201) + "'":      "2: the line has more than 200 tabs and < signs",
		"a: " + strings.Repeat("[", 11):                   "1: values are nested more than 10 levels",
		strings.Repeat("- ", 11) + "a":                    "1: values are nested more than 10 levels",
		indented.String():                                 "11: values are nested more than 10 levels",
		strings.Repeat("k", 33) + ": 1":                   "1: a key is longer than 32 characters",
		numbered("k#: 1\n", 101):                          "101: a mapping has more than 100 keys",
		strings.Repeat("- # none\n", 30_000):              "28001: " + omitted,
		strings.Repeat("- a:\n", 25_000):                  "22401: " + omitted,
		"{" + strings.Repeat("a, b: ,", 15_000):           "1: " + omitted,
		"include: [" + strings.Repeat("a,", 10_001) + "]": "1: include: the list has more than 10000 entries",
		minimal + strings.Repeat("---\na\n", 1000):        "2: a second YAML document",
		bomb.String(): "18: …stand for more than 1000000 values",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 16) + "]": "2: …stand for more than 1000000 values",
	})
}

func TestOrdinaryBindingsMeetNoLimit(t *testing.T) {
	t.Parallel()
	const many = 2001
	for _, text := range []string{
		"bindings:\n" + numbered("-\n  secret:\n    kv1/s#\n  workspace: w\n  variable: v\n  resources:\n  - a.b\n  renew:\n    every: 1d\n", many),
		"bindings:\n" + numbered("- secret: kv1/s#\n  workspace: w\n  variable: v\n  resources:\n  allow_changes:\n  allow_replace:\n", many),
		"bindings: [" + numbered("{\n  secret: kv1/s#, workspace: w, variable: v, renew: {}, resources: [a.b],\n},", many) + "]",
	} {
		wantEqual(t, many, len(mustLoad(t, folder(t, files{mainFile: text}), nil).Bindings))
	}
}

func TestAliasesCountAcrossFiles(t *testing.T) {
	t.Parallel()
	half := "bindings:\n  - &a {workspace: w, variable: v, secret: kv1/s, key: " + strings.Repeat("x", 1<<15) + "}\n"
	wantFaults(t, folder(t, files{
		mainFile: "include: [a.yaml]\n" + half + numbered("  - {<<: *a, key: k#}\n", 400),
		"a.yaml": half + strings.Repeat("  - *a\n", 100),
	}), nil, "a.yaml:…the aliases of all files stand for more than")
}

func TestAtMostAHundredFaultsAreShown(t *testing.T) {
	t.Parallel()
	const more = "there are more faults than are shown"
	unnamed := func(n int) string { return "bindings:\n" + strings.Repeat("  - {workspace: w, variable: v}\n", n) }
	for name, tt := range map[string]struct {
		files    files
		wantLast string
	}{
		"a hundred":      {files{mainFile: unnamed(100)}, "the key is missing"},
		"one more":       {files{mainFile: unnamed(101)}, more},
		"a long list":    {files{mainFile: unnamed(10_001)}, more},
		"unknown keys":   {files{mainFile: oneBinding + numbered("    k#: 1\n", 70) + "log:\n" + numbered("  k#: 1\n", 70) + "tls:\n" + numbered("  k#: 1\n", 70)}, more},
		"bad values":     {files{mainFile: "bindings:\n" + strings.Repeat("  - {secret: s, workspace: w, variable: v}\n", 200)}, more},
		"long names":     {files{mainFile: "bindings:\n" + strings.Repeat("  - {secret: kv1/s, workspace: w, variable: var."+strings.Repeat("v", 999)+"}\n", 200)}, more},
		"included files": {files{mainFile: "include: [?.yaml]", "a.yaml": unnamed(60), "b.yaml": unnamed(60), "c.yaml": unnamed(60)}, more},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t, tt.files)
			_, err := load(dir, config.Flags{}, nil)
			faults, _ := errors.AsType[config.Faults](err)
			if len(faults) != 100 || faults[99].Cause != tt.wantLast || len(err.Error()) > 64<<10 {
				t.Fatalf("got %d faults: %.500v", len(faults), err)
			}
			// A reload logs its faults again whenever they differ.
			_, again := load(dir, config.Flags{}, nil)
			wantEqual(t, err.Error(), again.Error())
		})
	}
}

func TestAtMostAHundredWarningsAreShown(t *testing.T) {
	t.Parallel()
	warnings := mustLoad(t, folder(t, files{mainFile: minimal + "include: [" + strings.Repeat("none/*, ", 200) + "]"}), nil).Warnings
	wantEqual(t, 100, len(warnings))
	wantEqual(t, "there are more warnings than are shown", warnings[99].Cause)
}
