package chaos

import (
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestWaitingIsRestOnlyBehindARunThatIsRightlyHeld(t *testing.T) {
	for name, tc := range map[string]struct {
		loweredAt int
		ahead     api.State
		reason    string
		rests     bool
	}{
		"held, with a lowered counter":  {11, api.StateHeld, "earlier_run", true},
		"held, and lowered only later":  {13, api.StateHeld, "earlier_run", false},
		"not held":                      {11, api.StateFailed, "earlier_run", false},
		"waiting for some other reason": {11, api.StateHeld, "run_limit", false},
	} {
		t.Run(name, func(t *testing.T) {
			var first, second History
			first.write(3, 10)
			first.write(2, tc.loweredAt)
			first.run("run-1", sim.RunPlanned, 12)
			first.Rotations = []api.Rotation{{State: tc.ahead, RunID: "run-1"}}
			second.Runs, second.Rotations = first.Runs, []api.Rotation{{State: api.StatePending, Reason: tc.reason}}
			if err := underWay([]History{second, first}); (err == nil) != tc.rests {
				t.Errorf("underWay() = %v, want rest: %t", err, tc.rests)
			}
		})
	}
}
