package scan_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/scan"
)

func TestCountersOfAMap(t *testing.T) {
	report, err := scan.Read("../../examples/many-secrets", scan.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var want []rotation.Counter
	for _, key := range []string{"billing", "orders", "search"} {
		want = append(want, rotation.Counter{Variable: "password_versions", Key: []string{key}})
	}
	if diff := cmp.Diff(want, report.Counters); diff != "" || report.Workspace != "db-shared" {
		t.Error(report.Workspace, diff)
	}
}
