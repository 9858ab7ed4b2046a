//go:build full

package azure

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// wantInEach looks at each match of a pattern in what users copy, of which there must be some.
func wantInEach(t *testing.T, pattern, want string) {
	t.Helper()
	var found bool
	for _, dir := range []string{module, "../../examples", "../../docs"} {
		files, err := terraform.ReadFiles(os.DirFS(dir))
		must(t, err)
		for name, text := range files {
			for _, match := range regexp.MustCompile(pattern).FindAllString(text, -1) {
				if found = true; !strings.Contains(match, want) {
					t.Errorf("%s/%s lacks %s in:\n%s", dir, name, want, match)
				}
			}
		}
	}
	if !found {
		t.Errorf("nothing matches %s", pattern)
	}
}

// The other tests run an older azurerm, so they would pass with a lower floor.
func TestAzurermIsNewEnoughToReadKeyVault(t *testing.T) {
	t.Parallel()
	wantInEach(t, `\{[^{}]*"hashicorp/azurerm"[^{}]*\}`, `version = "~> 4.81"`)
}

func TestSQLServersIgnoreWhatDefenderTurnsOn(t *testing.T) {
	t.Parallel()
	wantInEach(t, `(?s)resource "azurerm_mssql_server".*?\n\}`, "ignore_changes = [express_vulnerability_assessment_enabled]")
}
