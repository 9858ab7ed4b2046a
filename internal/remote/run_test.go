package remote_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

func TestPhases(t *testing.T) {
	// FailedApply is asked of a run that was confirmed.
	type answers struct{ final, busy, discardable, failedApply bool }
	for phase, want := range map[remote.Phase]answers{
		remote.PhaseWaiting:     {discardable: true},
		remote.PhasePlanning:    {busy: true},
		remote.PhaseDecision:    {discardable: true},
		remote.PhaseConfirmable: {discardable: true},
		remote.PhaseSaved:       {},
		remote.PhaseApplying:    {busy: true},
		remote.PhaseApplied:     {final: true},
		remote.PhaseNoChanges:   {final: true},
		remote.PhaseErrored:     {final: true, failedApply: true},
		remote.PhaseDiscarded:   {final: true},
		remote.PhaseCanceled:    {final: true, failedApply: true},
	} {
		if got := (answers{phase.Final(), phase.Busy(), phase.Discardable(), remote.Run{Phase: phase, Confirmed: true}.FailedApply()}); got != want {
			t.Errorf("%s: got %+v, want %+v", phase, got, want)
		}
		if got := (remote.Run{Phase: phase, Confirmed: true}).MayHaveChanged(); got != (want.failedApply || phase == remote.PhaseApplied) {
			t.Errorf("%s: may have changed a resource: %t", phase, got)
		}
		if (remote.Run{Phase: phase}).FailedApply() {
			t.Errorf("%s: a run that nobody confirmed has failed to apply", phase)
		}
	}
}

func TestAMissingTimeFallsBackToTheOneBefore(t *testing.T) {
	created, applying, applied := time.Unix(1, 0), time.Unix(2, 0), time.Unix(3, 0)
	for _, tt := range []struct {
		run          remote.Run
		began, ended time.Time
	}{
		{remote.Run{CreatedAt: created, ApplyingAt: applying, AppliedAt: applied}, applying, applied},
		{remote.Run{CreatedAt: created, ApplyingAt: applying}, applying, applying},
		{remote.Run{CreatedAt: created}, created, created},
	} {
		if began, ended := tt.run.BeganAt(), tt.run.EndedAt(); !began.Equal(tt.began) || !ended.Equal(tt.ended) {
			t.Errorf("%+v: began %v, ended %v", tt.run, began, ended)
		}
	}
}
