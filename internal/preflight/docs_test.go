package preflight_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryReasonIsDocumented(t *testing.T) {
	t.Parallel()
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	declaration := regexp.MustCompile(`Code += "(\w+)"`)
	var reasons [][]string
	for _, name := range files {
		reasons = append(reasons, declaration.FindAllStringSubmatch(read(name), -1)...)
	}
	if len(reasons) == 0 {
		t.Fatal("the package declares no reasons")
	}
	page := read("../../docs/reference/check.md")
	for _, reason := range reasons {
		if !strings.Contains(page, "`"+reason[1]+"`") {
			t.Errorf("docs/reference/check.md does not explain %s", reason[1])
		}
	}
}
