package chaos

import (
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestWaitingIsRestOnlyBehindARunThatIsRightlyHeld(t *testing.T) {
	for name, tc := range map[string]struct {
		edit  func(held, waiting *History)
		rests bool
	}{
		"lowered just before the run": {func(_, _ *History) {}, true},
		"lowered after it":            {func(held, _ *History) { held.Writes[1].At = at(15) }, false},
		"lowered before its targets":  {func(_, waiting *History) { waiting.write(5, 13) }, false},
		"a producer's, lowered before its targets": {func(held, waiting *History) {
			held.Binding.Renew = "{}"
			waiting.write(5, 13)
		}, true},
		"lowered before its targets, in a freeze": {func(held, waiting *History) {
			held.Freezes = []Freeze{{Sent: at(11), Until: at(20)}}
			waiting.write(5, 13)
		}, true},
		"lowered to no effect":       {func(held, _ *History) { held.Runs[0].Changed = nil }, false},
		"not held":                   {func(held, _ *History) { held.Rotations[0].State = api.StateFailed }, false},
		"held for another reason":    {func(held, _ *History) { held.Rotations[0].Reason = "plan_unreadable" }, false},
		"waiting for another reason": {func(_, waiting *History) { waiting.Rotations[0].Reason = "run_limit" }, false},
		"a manual rotation waits":    {func(_, waiting *History) { waiting.Rotations[0].Trigger = "manual" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			var held, waiting History
			held.Binding.Address = "postgresql_role.app"
			held.write(3, 10)
			held.write(2, 12)
			held.Runs = []sim.Run{{ID: "run-1", Status: sim.RunPlanned, Created: at(14), Changed: []string{held.Binding.Address}}}
			held.Rotations = []api.Rotation{{State: api.StateHeld, Reason: "unrelated_changes", RunID: "run-1"}}
			waiting.Runs, waiting.Rotations = held.Runs, []api.Rotation{{State: api.StatePending, Reason: "earlier_run"}}
			tc.edit(&held, &waiting)
			if err := underWay([]History{waiting, held}); (err == nil) != tc.rests {
				t.Errorf("underWay() = %v, want rest: %t", err, tc.rests)
			}
		})
	}
}

func TestWaitingForAPeerIsRestOnlyIfThatIsBehindOnItsOwn(t *testing.T) {
	for reason, rests := range map[string]bool{"run_errored": true, "awaiting_consumer": false, "": false} {
		var producer, consumer History
		producer.Binding.Renew, producer.Shown = "{}", api.Binding{Status: api.StatusBehind, Reason: reason}
		consumer.Rotations = []api.Rotation{{State: api.StatePending, Reason: "awaiting_producer"}}
		if err := underWay([]History{producer, consumer}); (err == nil) != rests {
			t.Errorf("beside a producer with %q, underWay() = %v, want rest: %t", reason, err, rests)
		}
	}
}
