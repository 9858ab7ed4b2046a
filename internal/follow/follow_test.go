package follow_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func (s *scene) queued() {
	s.Run.Verdict, s.seen.Phase, s.seen.Planned = nil, remote.PhaseWaiting, false
}

func (s *scene) heldFor(d time.Duration) { s.Run.HeldAt = s.Now.Add(-d) }

// standsStill has the run be in its phase for a minute.
func (s *scene) standsStill() {
	s.Run.Phase, s.Run.Started, s.Run.PhaseSince = s.seen.Phase, s.seen.Started, s.Now.Add(-time.Minute)
}

// awaitsSlot has the run be plan_queued for a time.
func (s *scene) awaitsSlot(d time.Duration) {
	s.seen = remote.Run{Phase: remote.PhasePlanning, Queued: true}
	s.Run.Phase, s.Run.PhaseSince = s.seen.Phase, s.Now.Add(-d)
}

func seenAs(phase remote.Phase) func(*scene) { return func(s *scene) { s.seen.Phase = phase } }

// decide words the act, and then the reason for a discard, or else what the members show.
func decide(s *scene, ws *record.WorkspaceRows) (answer, message string) {
	act, run := follow.Decide(ws, s.seen, s.ahead)
	answer = [...]string{follow.Wait: "wait", follow.Apply: "apply", follow.Discard: "discard", follow.Finish: "finish"}[act]
	switch {
	case s.seen.Phase.Final():
	case run.Progress.Reason == reason.Discarding:
		answer += " for " + string(run.DiscardReason)
	default:
		answer += fmt.Sprint(" ", run.Progress.State, " ", run.Progress.Reason)
	}
	return answer, run.Progress.Message
}

func TestDecide(t *testing.T) {
	const apply, planning = "apply running applying", "wait running planning"
	standsIn := func(s *scene, phase remote.Phase) {
		s.seen.Phase, s.Run.Phase, s.Run.Started, s.Run.PhaseSince = phase, phase, s.seen.Started, s.Now.Add(-10*time.Minute)
	}
	recordtest.Decides(t, newScene, decide, []decision{
		{"a run that the guard passes is applied", asItIs, apply, ""},
		{"not without a verdict", func(s *scene) { s.Run.Verdict, s.seen.Planned = nil, false }, planning, ""},
		{"not on a verdict from before a reload", func(s *scene) { s.rotation.Settings.Apply = binding.ApplyManual }, planning, ""},
		{"not before it can be confirmed", seenAs(remote.PhasePlanning), planning, ""},
		{"and not twice", seenAs(remote.PhaseApplying), "wait running applying", ""},
		{"a plan that stands still says so", func(s *scene) { standsIn(s, remote.PhasePlanning) }, planning, "since 2030-01-07T11:50:00Z"},
		{"so does an apply", func(s *scene) { standsIn(s, remote.PhaseApplying) }, "wait running applying", "waiting for an agent"},

		{"a hold says when it ends", (*scene).drifts, "wait held unrelated_changes", "discards the run at 2030-01-07T13:00:00Z"},
		{"a hold begins only once the run can be confirmed", func(s *scene) { s.drifts(); s.seen.Phase = remote.PhasePlanning }, planning, ""},
		{"a bump that is withheld holds the run", func(s *scene) { s.RenewElsewhere(s.db).HalfApplied = true }, "wait held manual_apply", "renewal"},
		{"a policy is left to a person", seenAs(remote.PhaseDecision), "wait held policy", "never"},
		{"with or without a verdict", func(s *scene) { s.Run.Verdict, s.seen.Phase = nil, remote.PhaseDecision }, "wait held policy", ""},

		{"a run waits its turn", (*scene).queued, "wait running queued", ""},
		{"behind a lock", func(s *scene) { s.queued(); s.ahead.Locked = true }, "wait running workspace_locked", "never unlocks"},
		{"behind a run that waits for a person", func(s *scene) { s.queued(); s.ahead.Run = "run-0" }, "wait running behind_run", "Confirm or discard"},
		{"behind a run that works", func(s *scene) { s.queued(); s.ahead = follow.Queue{Run: "run-0", Busy: true} }, "wait running behind_run", "still working"},
		{"another's run comes before a lock", func(s *scene) { s.queued(); s.ahead = follow.Queue{Run: "run-0", Locked: true} }, "wait running behind_run", "/runs/run-0"},

		{"a run that has ended is finished", seenAs(remote.PhaseApplied), "finish", ""},
		{"but only after its plan has been read", func(s *scene) { s.Run.Verdict, s.seen.Phase = nil, remote.PhaseApplied }, "wait", ""},
		{"if it has one", func(s *scene) { s.queued(); s.seen.Phase = remote.PhaseErrored }, "finish", ""},
	})
}

func TestDecideNamesNoEndOfAHoldThatHasNone(t *testing.T) {
	s := newScene()
	s.db.Settings.HoldTimeout = nil
	s.drifts()
	if _, message := decide(s, s.ReadOnly(t)); message != s.Run.Verdict.Message {
		t.Errorf("the message is %q, want only the verdict's", message)
	}
}

func TestDecideToDiscard(t *testing.T) {
	const held = "wait held unrelated_changes"
	onDrift := func(s *scene) { s.rotation.Settings.Targeted = binding.TargetedOnDrift; s.drifts() }
	recordtest.Decides(t, newScene, decide, []decision{
		{"the guard says so", func(s *scene) { s.judge(drift) }, "discard for no_effect", "(no_effect)"},
		{"but the run cannot be discarded yet", func(s *scene) { s.judge(drift); s.seen.Phase = remote.PhasePlanning }, "wait running planning", ""},
		{"that comes before a freeze", func(s *scene) { s.judge(drift); s.freeze() }, "discard for no_effect", ""},
		{"and before a policy", func(s *scene) { s.judge(drift); s.seen.Phase = remote.PhaseDecision }, "discard for no_effect", ""},

		{"a freeze finds the run unconfirmed", (*scene).freeze, "discard for frozen", ""},
		{"or in the queue", func(s *scene) { s.queued(); s.freeze() }, "discard for frozen", ""},
		{"it lets a plan end first", func(s *scene) { s.freeze(); s.seen.Phase = remote.PhasePlanning }, "wait running planning", ""},
		{"an override passes it", func(s *scene) { s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID }, "apply running applying", ""},
		{"but only if every member has one", func(s *scene) { s.member().Override.UpTo = s.Freeze(time.Time{}).ID }, "discard for frozen", ""},
		{"a freeze comes before a replacement", func(s *scene) { s.freeze(); s.Run.Unwanted = reason.RunReplaced }, "discard for frozen", ""},

		{"the run is unwanted", func(s *scene) { s.Run.Unwanted = reason.RunRefused }, "discard for run_refused", ""},
		{"that comes before targeting", func(s *scene) { onDrift(s); s.Run.Unwanted = reason.RunReplaced }, "discard for run_replaced", ""},

		{"on_drift plans once more", onDrift, "discard for unrelated_changes", ""},
		{"so does a targeted request", func(s *scene) { s.drifts(); s.rotation.Request.Targeted = true }, "discard for unrelated_changes", ""},
		{"and a producer under targeted: always", func(s *scene) { s.rotation.Settings.Targeted = binding.TargetedAlways; s.drifts() }, "discard for unrelated_changes", ""},
		{"every member must allow it", func(s *scene) { s.member(); onDrift(s) }, held, ""},
		{"a targeted plan is not tried twice", func(s *scene) { onDrift(s); s.Run.Targets = []string{delivery.Address} }, held, ""},
		{"nor one that cannot help", func(s *scene) { onDrift(s); s.Run.Verdict.Elsewhere = false }, held, ""},
		{"targeting comes before the hold's end", func(s *scene) { onDrift(s); s.heldFor(time.Hour) }, "discard for unrelated_changes", ""},

		{"a hold ends after hold_timeout", func(s *scene) { s.drifts(); s.heldFor(time.Hour) }, "discard for hold_expired", ""},
		{"and no sooner", func(s *scene) { s.drifts(); s.heldFor(time.Hour - time.Second) }, held, "12:00:01Z"},
		{"a policy's does too", func(s *scene) { s.seen.Phase = remote.PhaseDecision; s.heldFor(time.Hour) }, "discard for hold_expired", ""},
		{"without a timeout it never does", func(s *scene) { s.db.Settings.HoldTimeout = nil; s.drifts(); s.heldFor(1000 * time.Hour) }, held, ""},
		{"a hold that has just passed does not expire", func(s *scene) { s.heldFor(time.Hour) }, "apply running applying", ""},

		{"a stored reason stands", func(s *scene) { s.Run.DiscardReason = reason.HoldExpired; s.freeze() }, "discard for hold_expired", ""},
		{"it waits until the run can be discarded", func(s *scene) { s.Run.DiscardReason, s.seen.Phase = reason.Frozen, remote.PhasePlanning }, "wait for frozen", ""},
		{"an apply is never stopped", func(s *scene) { s.Run.DiscardReason, s.seen.Phase = reason.Frozen, remote.PhaseApplying }, "wait running applying", ""},
	})
}

func TestDecideKeepsTheRunsRecord(t *testing.T) {
	// The times are distances from now.
	type kept struct {
		pollIn, inPhase, held    time.Duration
		approved, isHeld, queued bool
	}
	keeps := func(s *scene, ws *record.WorkspaceRows) kept {
		_, run := follow.Decide(ws, s.seen, s.ahead)
		k := kept{pollIn: run.PollAt.Sub(ws.Now), inPhase: ws.Now.Sub(run.PhaseSince), approved: run.Approved, isHeld: !run.HeldAt.IsZero(), queued: run.Queued}
		if k.isHeld {
			k.held = ws.Now.Sub(run.HeldAt)
		}
		return k
	}
	const second, minute = time.Second, time.Minute
	recordtest.Answers(t, newScene, keeps, []row[kept]{
		{"approval is stored before the apply", asItIs, kept{pollIn: second, approved: true}},
		{"and stays", func(s *scene) { s.Run.Approved, s.seen.Phase = true, remote.PhaseApplying }, kept{pollIn: second, approved: true}},
		{"a run that stands still is read less often", func(s *scene) { s.queued(); s.standsStill() }, kept{pollIn: 15 * second, inPhase: minute}},
		{"but not while it plans", func(s *scene) { s.seen.Phase = remote.PhasePlanning; s.standsStill() }, kept{pollIn: second, inPhase: minute}},
		{"or applies, however long", func(s *scene) {
			s.seen.Phase = remote.PhaseApplying
			s.standsStill()
			s.Run.PhaseSince = s.Now.Add(-time.Hour)
		}, kept{pollIn: second, inPhase: time.Hour}},
		{"or waits for a run slot", func(s *scene) { s.awaitsSlot(minute) }, kept{pollIn: second, inPhase: minute, queued: true}},
		{"unless many have for ten minutes", func(s *scene) {
			s.awaitsSlot(10 * minute)
			s.Others = record.Places{{Stage: record.StageUnstarted}: 19}
		}, kept{pollIn: 20 * second, inPhase: 10 * minute, queued: true}},
		{"its plan is a new phase, and the wait is remembered", func(s *scene) {
			s.awaitsSlot(minute)
			s.Run.Queued, s.seen.Started, s.seen.Queued = true, true, false
		}, kept{pollIn: second, queued: true}},
		{"a new phase is read often again", func(s *scene) { s.standsStill(); s.seen.Phase = remote.PhasePlanning }, kept{pollIn: second}},
		{"so is a run that wobump acts on", func(s *scene) { s.standsStill(); s.freeze() }, kept{pollIn: second, inPhase: minute}},
		{"a hold begins", (*scene).drifts, kept{pollIn: second, isHeld: true}},
		{"it is read at its end", func(s *scene) {
			s.drifts()
			s.standsStill()
			s.heldFor(time.Hour - 2*second)
		}, kept{pollIn: 2 * second, inPhase: minute, isHeld: true, held: time.Hour - 2*second}},
		{"one that has passed is forgotten", func(s *scene) { s.heldFor(minute) }, kept{pollIn: second, approved: true}},
	})
}

func TestDecideNotesThatAnotherRunMayHaveGoneFirst(t *testing.T) {
	waited := func(s *scene, ws *record.WorkspaceRows) bool {
		_, run := follow.Decide(ws, s.seen, s.ahead)
		return run.Waited
	}
	recordtest.Answers(t, newScene, waited, []row[bool]{
		{"every run waits for a moment", func(s *scene) { s.queued(); s.ahead.Holder, s.Reviewed.CurrentRun = "run-0", "run-0" }, false},
		{"a run is ahead", func(s *scene) { s.queued(); s.ahead.Run = "run-0" }, true},
		{"the workspace is locked", func(s *scene) { s.queued(); s.ahead.Locked = true }, true},
		{"a run has come and gone", func(s *scene) { s.queued(); s.ahead.Holder = "run-0" }, true},
		{"the queue counts only while ours waits", func(s *scene) { s.Reviewed.CurrentRun = "run-0" }, false},
		{"the run's own times show a wait", func(s *scene) { s.seen.Delayed = true }, true},
		{"it is not forgotten", func(s *scene) { s.Run.Waited = true }, true},
	})
}

func TestFailed(t *testing.T) {
	failed := func(s *scene, ws *record.WorkspaceRows) (answer, message string) {
		run := follow.Failed(ws, &s.failure)
		if run == nil {
			return "forget the run", ""
		}
		return string(cmp.Or(run.Blocked, "temporary")) + ", again in " + in(run.PollAt), run.Outage.Message
	}
	const denied = "permission_denied, again in 1s"
	forbidden := func(s *scene) { s.failure.Kind = remote.Forbidden }
	recordtest.Decides(t, newScene, failed, []decision{
		{"a temporary fault is tried again", func(s *scene) { s.failure.Cause = "503" }, "temporary, again in 1s", "(503)"},
		{"with backoff", func(s *scene) { s.failsFor(time.Second) }, "temporary, again in 2s", ""},
		{"it ends an earlier block", func(s *scene) { s.Run.Blocked = reason.PermissionDenied }, "temporary, again in 1s", ""},
		{"a refusal blocks", forbidden, denied, "follow its own run"},
		{"it is tried again at each sweep at least", func(s *scene) { forbidden(s); s.failure.RetryAfter, s.Limits.SweepInterval = time.Minute, time.Second }, denied, ""},
		{"a check may know that the workspace is gone", func(s *scene) {
			forbidden(s)
			s.db.Fault = reason.Faultf(reason.WorkspaceNotFound, "It is gone.")
		}, "workspace_not_found, again in 1s", "It is gone."},
		{"another fault of a check explains nothing", func(s *scene) { forbidden(s); s.db.Fault = &reason.Fault{Reason: reason.VariableMissing} }, denied, ""},
		{"a run out of reach is given up with its last binding", func(s *scene) { forbidden(s); s.db.RemovedAt = s.Now }, "forget the run", ""},
		{"not while one is left", func(s *scene) { forbidden(s); s.member(); s.db.RemovedAt = s.Now }, denied, ""},
		{"and not for a bad token", func(s *scene) { s.failure.Kind, s.db.RemovedAt = remote.Denied, s.Now }, denied, ""},
	})
}
