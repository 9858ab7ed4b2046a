package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var project = os.DirFS("../..")

func TestPagesAreUpToDate(t *testing.T) {
	for _, p := range pages {
		want, err := p.generate(project)
		if err != nil {
			t.Fatalf("%s: %v", p.path(), err)
		}
		got, err := fs.ReadFile(project, p.path())
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.Split(string(got), "\n"), strings.Split(want, "\n")); diff != "" {
			t.Errorf("%s is stale; run make generate (-page +generated):\n%s", p.path(), diff)
		}
	}
}

func TestOnlyTheGeneratedPartIsReplaced(t *testing.T) {
	p := page{"commands.md", "its source", commands}
	generate := func(old string) (string, error) { return p.generate(fstest.MapFS{p.path(): {Data: []byte(old)}}) }

	got, err := generate("Above.\n" + beginning + " -->\nOutdated.\n" + end + "Below.\n")
	if err != nil || !strings.HasPrefix(got, "Above.\n"+beginning) || !strings.HasSuffix(got, end+"Below.\n") || strings.Contains(got, "Outdated.") {
		t.Errorf("got %q, %v", got, err)
	}
	for _, old := range []string{"No comment.\n", beginning + " -->\nNo end.\n", "No beginning.\n" + end} {
		if _, err := generate(old); err == nil {
			t.Errorf("%q was overwritten", old)
		}
	}
}
