package record_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryActionIsDocumented(t *testing.T) {
	source, err := os.ReadFile("audit.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/reference/http.md")
	if err != nil {
		t.Fatal(err)
	}
	actions := regexp.MustCompile(`Action += "([\w.]+)"`).FindAllSubmatch(source, -1)
	if len(actions) == 0 {
		t.Fatal("audit.go declares no Action")
	}
	for _, action := range actions {
		if row := "| `" + string(action[1]) + "` |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/reference/http.md has no row for %s", action[1])
		}
	}
}
