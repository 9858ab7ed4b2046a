package record_test

import (
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

type rotation = record.Rotation

var (
	target  = &record.Bump{To: 8}
	proven  = &record.Bump{To: 8, Apply: &record.RenewalApply{}}
	request = record.ManualRequest{At: now}
)

func TestRequested(t *testing.T) {
	ask(t, (*rotation).Requested, []answer[*rotation, bool]{
		{"nobody has asked", &rotation{}, false},
		{"a person has", &rotation{Request: request}, true},
	})
}

func TestAwaitsListing(t *testing.T) {
	ask(t, (*rotation).AwaitsListing, []answer[*rotation, bool]{
		{"a person has just asked", &rotation{State: record.Pending, Request: request}, true},
		{"nobody has asked", &rotation{State: record.Pending}, false},
		{"the vault was asked since", &rotation{State: record.Pending, Request: record.ManualRequest{At: now, Listed: true}}, false},
		{"it has failed", &rotation{State: record.Failed, Request: request}, false},
	})
}

func TestUnbumped(t *testing.T) {
	ask(t, (*rotation).Unbumped, []answer[*rotation, bool]{
		{"it has no target", &rotation{State: record.Blocked}, true},
		{"it has one", &rotation{State: record.Pending, Bump: target}, false},
		{"it has ended", &rotation{State: record.Canceled}, false},
	})
}

func TestUndelivered(t *testing.T) {
	ask(t, (*rotation).Undelivered, []answer[*rotation, bool]{
		{"its run is on its way", &rotation{State: record.Running, Bump: target}, true},
		{"its run has failed", &rotation{State: record.Failed, Bump: target}, true},
		{"it has no target", &rotation{State: record.Pending}, false},
		{"it has landed", &rotation{State: record.Applied, Bump: target}, false},
		{"it lacks only its version", &rotation{State: record.Running, Bump: proven}, false},
	})
}

func TestAwaitsVersion(t *testing.T) {
	ask(t, (*rotation).AwaitsVersion, []answer[*rotation, bool]{
		{"its run was applied", &rotation{State: record.Running, Bump: proven}, true},
		{"its run was not", &rotation{State: record.Running, Bump: target}, false},
		{"it has no target", &rotation{State: record.Pending}, false},
		{"it has given up", &rotation{State: record.Failed, Bump: proven}, false},
	})
}

func TestAwaitsRetry(t *testing.T) {
	ask(t, func(r *rotation) bool { return r.AwaitsRetry(now) }, []answer[*rotation, bool]{
		{"its retry lies ahead", &rotation{Bump: &record.Bump{RetryAt: now.Add(1)}}, true},
		{"its retry is due", &rotation{Bump: &record.Bump{RetryAt: now}}, false},
		{"it has no target", &rotation{}, false},
	})
}

func TestMoving(t *testing.T) {
	ask(t, (*rotation).Moving, []answer[*rotation, bool]{
		{"it waits for a slot", &rotation{State: record.Pending, Reason: reason.RunLimit}, true},
		{"it is being retried", &rotation{State: record.Running, Reason: reason.Retrying}, true},
		{"it is held", &rotation{State: record.Held}, false},
		{"it is frozen", &rotation{State: record.Pending, Reason: reason.Frozen}, false},
		{"it has landed", &rotation{State: record.Applied}, false},
	})
}

func TestAllowsTargeting(t *testing.T) {
	under := func(mode binding.TargetedMode, asked bool) *rotation {
		return &rotation{Settings: binding.Settings{Targeted: mode}, Request: record.ManualRequest{Targeted: asked}}
	}
	ask(t, (*rotation).AllowsTargeting, []answer[*rotation, bool]{
		{"its binding does not", under(binding.TargetedNever, false), false},
		{"its binding does", under(binding.TargetedOnDrift, false), true},
		{"a person does", under(binding.TargetedNever, true), true},
	})
}

func TestNeedsPerson(t *testing.T) {
	ask(t, (*rotation).NeedsPerson, []answer[*rotation, bool]{
		{"a loop stays blocked", &rotation{State: record.Blocked, Reason: reason.LoopSuspected}, true},
		{"a failed check resumes by itself", &rotation{State: record.Blocked, Reason: reason.VariableMissing}, false},
		{"a canceled rotation waits for nobody", &rotation{State: record.Canceled, Reason: reason.ChangedOutside}, false},
	})
}

func TestStopped(t *testing.T) {
	ask(t, (*rotation).Stopped, []answer[*rotation, bool]{
		{"it has failed", &rotation{State: record.Failed}, true},
		{"it is blocked", &rotation{State: record.Blocked}, true},
		{"it is frozen", &rotation{State: record.Pending, Reason: reason.Frozen}, true},
		{"it waits for a consumer", &rotation{State: record.Pending, Reason: reason.AwaitingConsumer}, true},
		{"it waits for a window", &rotation{State: record.Pending, Reason: reason.OutsideWindow}, true},
		{"it waits for a slot", &rotation{State: record.Pending, Reason: reason.RunLimit}, false},
		{"it is being retried", &rotation{State: record.Running, Reason: reason.Retrying}, false},
		{"a held run may be confirmed at any moment", &rotation{State: record.Held, Reason: reason.ManualApply}, false},
	})
}

func TestUnderWay(t *testing.T) {
	ask(t, (*rotation).UnderWay, []answer[*rotation, bool]{
		{"it has written nothing", &rotation{}, false},
		{"it has a target", &rotation{Bump: target}, true},
		{"it is half applied", &rotation{HalfApplied: true}, true},
	})
}

func TestNotBegun(t *testing.T) {
	ask(t, (*rotation).NotBegun, []answer[*rotation, bool]{
		{"a scheduled renewal waits", &rotation{Trigger: record.ByRenewal}, true},
		{"it is under way", &rotation{Trigger: record.ByRenewal, HalfApplied: true}, false},
		{"a person has asked for it", &rotation{Trigger: record.ByHand}, false},
	})
}

func TestProgress(t *testing.T) {
	r := rotation{State: record.Held, Reason: reason.Policy, Message: "Decide."}
	if got, want := r.Progress(), (record.Progress{State: record.Held, Reason: reason.Policy, Message: "Decide."}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func delay(state record.State, message string) record.Delay {
	return record.Delay{Progress: record.Progress{State: state, Reason: "why", Message: message}, Until: now}
}

func TestWaiting(t *testing.T) {
	ask(t, func(r *rotation) record.Delay { return *r.Waiting("why", "Wait.", now) }, []answer[*rotation, record.Delay]{
		{"without a target it is pending", &rotation{}, delay(record.Pending, "Wait.")},
		{"with one it is running", &rotation{Bump: target}, delay(record.Running, "Wait.")},
	})
}

func TestPostponed(t *testing.T) {
	ask(t, func(r *rotation) record.Delay { return *r.Postponed("why", "Why.", "Wait.", now) }, []answer[*rotation, record.Delay]{
		{"without a target there is no warning", &rotation{}, delay(record.Pending, "Why. Wait.")},
		{
			"a written bump rides along",
			&rotation{Bump: &record.Bump{To: 8, Written: true}},
			delay(record.Pending, "Why. The counter is already raised to 8, so anybody's run in the workspace sends the secret. Wait."),
		},
		{
			"one that was not read back may do so",
			&rotation{Bump: target},
			delay(record.Pending, "Why. The counter may already be raised to 8. If it is, anybody's run in the workspace sends the secret. Wait."),
		},
	})
}
