package reason_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
)

func TestEachReasonIsDefinedOnceAndInFull(t *testing.T) {
	seen := map[reason.Code]bool{}
	for _, d := range reason.Definitions() {
		if seen[d.Code] || d.Meaning == "" || d.Remedy == "" {
			t.Errorf("%s is defined twice, or lacks its meaning or its remedy", d.Code)
		}
		seen[d.Code] = true
	}
}

// Each question is asked of every reason.
func TestKindsOfReason(t *testing.T) {
	var all []reason.Code
	for _, d := range reason.Definitions() {
		all = append(all, d.Code)
	}
	slices.Sort(all)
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
