package record_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryReasonIsDocumented(t *testing.T) {
	wantRows(t, "../reason/reason.go", "Code", "reasons.md")
}

func TestEveryActionIsDocumented(t *testing.T) { wantRows(t, "audit.go", "Action", "http.md") }

// wantRows looks in a page for a row on each constant of a type.
func wantRows(t *testing.T, file, typeName, pageName string) {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/reference/" + pageName)
	if err != nil {
		t.Fatal(err)
	}
	constants := regexp.MustCompile(typeName+` += "([\w.]+)"`).FindAllSubmatch(source, -1)
	if len(constants) == 0 {
		t.Fatalf("%s declares no %s", file, typeName)
	}
	for _, constant := range constants {
		if row := "| `" + string(constant[1]) + "` |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/reference/%s has no row for %s", pageName, constant[1])
		}
	}
}
