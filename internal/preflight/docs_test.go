package preflight_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/reason"
)

func TestThePageHasEveryReasonAndNoOther(t *testing.T) {
	t.Parallel()
	page := string(must(os.ReadFile("../../docs/reference/check.md")))
	var documented []string
	for _, table := range captures("(?m)^\\| Reason \\|.*\n((?:\\|.*\n)+)", page) {
		for _, firstCell := range captures(`(?m)^\|([^|]+)`, table) {
			documented = append(documented, captures("`(\\w+)`", firstCell)...)
		}
	}
	own := declaredReasons("*.go")
	for _, name := range own {
		if !slices.Contains(documented, name) {
			t.Errorf("docs/reference/check.md has no row for %s", name)
		}
	}
	// The commands also pass on some of the server's reasons, and of scan's.
	known := slices.Concat(own, declaredReasons("../scan/finding.go"))
	for _, d := range reason.Definitions() {
		known = append(known, string(d.Code))
	}
	for _, name := range documented {
		if !slices.Contains(known, name) {
			t.Errorf("docs/reference/check.md has a row for %s, which is not a reason", name)
		}
	}
	equal(t, "whether the package declares reasons", len(own) > 0, true)
}

func declaredReasons(glob string) (reasons []string) {
	for _, name := range must(filepath.Glob(glob)) {
		reasons = append(reasons, captures(`(?:Code|Reason) += "(\w+)"`, string(must(os.ReadFile(name))))...)
	}
	return reasons
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
