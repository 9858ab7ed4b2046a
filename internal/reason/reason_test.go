package reason_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// Each question is asked of every reason that a rotation can have.
func TestKindsOfReason(t *testing.T) {
	var all []reason.Code
	for _, c := range record.Conditions() {
		all = append(all, c.Reason)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	for _, tt := range []struct {
		name     string
		question func(reason.Code) bool
		want     []reason.Code
	}{
		{"NeedsPerson", reason.Code.NeedsPerson, []reason.Code{"changed_outside", "counter_contested", "loop_suspected", "resource_not_written", "secret_not_written", "writes_other_secret", "writes_own_secret"}},
		{"Harmful", reason.Code.Harmful, []reason.Code{"resource_not_written", "secret_not_written", "writes_other_secret", "writes_own_secret"}},
		{"HalfRenewal", reason.Code.HalfRenewal, []reason.Code{"resource_not_written", "secret_not_written"}},
		{"OfCode", reason.Code.OfCode, []reason.Code{"cannot_rotate", "input_missing", "secret_pinned", "secret_read_early", "value_not_from_vault", "wrong_secret"}},
		{"SendsWrongValue", reason.Code.SendsWrongValue, []reason.Code{"cannot_rotate", "secret_pinned", "secret_read_early", "value_not_from_vault", "wrong_secret"}},
		{"WaitsForOthers", reason.Code.WaitsForOthers, []reason.Code{"behind_run", "workspace_locked"}},
	} {
		if got := lists.Keep(all, tt.question); !slices.Equal(got, tt.want) {
			t.Errorf("%s holds for %q, want %q", tt.name, got, tt.want)
		}
	}
}
