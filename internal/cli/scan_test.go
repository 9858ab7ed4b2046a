package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/scan"
)

func TestScanPrintsNoMoreThanAPersonCanRead(t *testing.T) {
	warning, fault := scan.Finding{Severity: scan.Warning}, scan.Finding{Severity: scan.Fault}
	long := scan.Finding{Severity: scan.Fault, Message: strings.Repeat("m", 1<<16), Remedy: strings.Repeat("r", 1<<16)}
	for name, tt := range map[string]struct {
		findings   []scan.Finding
		wantFaults int
		wantEnd    string
	}{
		"a hundred":              {slices.Repeat([]scan.Finding{fault}, 100), 100, "What to do: \n0 bindings, 100 faults, 0 warnings.\n"},
		"a fault after warnings": {append(slices.Repeat([]scan.Finding{warning}, 100), fault), 1, "1 more finding not shown. Add --output json to list them all.\n0 bindings, 1 fault, 100 warnings.\n"},
		"long texts":             {slices.Repeat([]scan.Finding{long}, 100), 29, "71 more findings not shown. Add --output json to list them all.\n0 bindings, 100 faults, 0 warnings.\n"},
	} {
		var out strings.Builder
		(&console{err: newPrinter(&out)}).printScanFindings(&scan.Report{Findings: tt.findings})
		got := out.String()
		if faults := strings.Count(got, ": fault: "); faults != tt.wantFaults || !strings.HasSuffix(got, tt.wantEnd) || len(got) > 64<<10 {
			t.Errorf("%s: got %d faults in %d bytes, which end with %q", name, faults, len(got), got[max(0, len(got)-200):])
		}
	}
}
