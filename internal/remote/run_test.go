package remote_test

import (
	"testing"

	"github.com/wobump/wobump/internal/remote"
)

func TestPhases(t *testing.T) {
	// FailedApply is asked of a run that was confirmed.
	type answers struct{ final, discardable, failedApply bool }
	for phase, want := range map[remote.Phase]answers{
		remote.PhaseWaiting:     {discardable: true},
		remote.PhasePlanning:    {},
		remote.PhaseDecision:    {discardable: true},
		remote.PhaseConfirmable: {discardable: true},
		remote.PhaseSaved:       {},
		remote.PhaseApplying:    {},
		remote.PhaseApplied:     {final: true},
		remote.PhaseNoChanges:   {final: true},
		remote.PhaseErrored:     {final: true, failedApply: true},
		remote.PhaseDiscarded:   {final: true},
		remote.PhaseCanceled:    {final: true, failedApply: true},
	} {
		if got := (answers{phase.Final(), phase.Discardable(), remote.Run{Phase: phase, Confirmed: true}.FailedApply()}); got != want {
			t.Errorf("%s: got %+v, want %+v", phase, got, want)
		}
		if (remote.Run{Phase: phase}).FailedApply() {
			t.Errorf("%s: a run that nobody confirmed has failed to apply", phase)
		}
	}
}
