package rotation

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryReasonIsDocumented(t *testing.T) {
	source, err := os.ReadFile("state.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/reasons.md")
	if err != nil {
		t.Fatal(err)
	}
	reasons := regexp.MustCompile(`Reason += "(\w+)"`).FindAllSubmatch(source, -1)
	if len(reasons) == 0 {
		t.Fatal("state.go declares no reasons")
	}
	for _, reason := range reasons {
		if row := "| `" + string(reason[1]) + "` |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/reasons.md has no row for %s", reason[1])
		}
	}
}
