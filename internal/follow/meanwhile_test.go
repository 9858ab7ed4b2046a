package follow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func shown(d *record.Delay) (answer, message string) {
	answer = fmt.Sprint(d.State, " ", d.Reason)
	if !d.StuckAt.IsZero() {
		answer += ", stuck in " + in(d.StuckAt)
	}
	return answer, d.Message
}

// follower adds a rotation of api that is ready, and came too late for our run.
func (s *scene) follower() *record.Rotation { return s.Open(s.Bind("api", "api_version")) }

func (s *scene) manualFollower() *record.Rotation {
	r := s.follower()
	r.Request = record.ManualRequest{At: s.Now, Urgent: true}
	return r
}

func (s *scene) locked() {
	s.shows(record.Running, reason.WorkspaceLocked)
	s.Run.PhaseSince = s.Now.Add(-time.Minute)
}

func (s *scene) blocked() {
	s.failsFor(0)
	s.Run.Blocked = reason.PermissionDenied
}

func frozenIn(phase remote.Phase) func(*scene) {
	return func(s *scene) { s.freeze(); s.Run.Phase = phase }
}

func TestMemberDelay(t *testing.T) {
	const queued, frozen = "running queued", "pending frozen"
	recordtest.Decides(t, newScene, func(s *scene, ws *record.WorkspaceRows) (string, string) {
		return shown(follow.MemberDelay(ws, s.rotation))
	}, []decision{
		{"a member shows what the run does", asItIs, queued, ""},
		{"a wait for others is announced after 15 minutes", (*scene).locked, "running workspace_locked, stuck in 14m0s", ""},
		{"an outage shows", func(s *scene) { s.failsFor(0) }, "running terraform_unavailable", "It is down."},
		{"a hold says that a targeted run is coming", func(s *scene) { s.drifts(); s.held(); s.rotation.Request.Targeted = true }, "held unrelated_changes", "about to discard"},
		{"a hold for drift offers a targeted retry", func(s *scene) { s.drifts(); s.held() }, "held unrelated_changes", ": wobump retry id-001 --targeted"},
		{"a hold comes before an outage", func(s *scene) { s.held(); s.failsFor(0) }, "held unrelated_changes", ""},
		{"a block comes before a hold", func(s *scene) { s.held(); s.blocked() }, "blocked permission_denied", "It is down."},

		{"a freeze shows at once", frozenIn(remote.PhasePlanning), frozen, "already raised to 8"},
		{"and once it has discarded the run", frozenIn(remote.PhaseDiscarded), frozen, ""},
		{"it is too late for a run that applies", frozenIn(remote.PhaseApplying), queued, ""},
		{"or has ended otherwise", frozenIn(remote.PhaseApplied), queued, ""},
		{"or is being confirmed", func(s *scene) { s.freeze(); s.Run.Approved = true }, queued, ""},
		{"unless that failed, and it is discarded after all", func(s *scene) { s.freeze(); s.Run.Approved, s.Run.DiscardReason = true, reason.Frozen }, frozen, ""},
		{"it promises nothing of a run that cannot be read", func(s *scene) { s.freeze(); s.failsFor(0) }, "running terraform_unavailable", ""},
	})
}

func TestAHoldOffersATargetedRetryOnlyIfThatWorks(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) bool {
		return strings.Contains(follow.MemberDelay(ws, s.rotation).Message, "wobump retry")
	}, []row[bool]{
		{"the drift is elsewhere", func(s *scene) { s.drifts(); s.held() }, true},
		{"the rotation depends on it", func(s *scene) {
			s.db.Code.DependsOn = []plan.Pattern{plan.Pattern(drift.Address)}
			s.drifts()
			s.held()
		}, false},
		{"the run is targeted already", func(s *scene) { s.Run.Targets = []string{delivery.Address}; s.drifts(); s.held() }, false},
		{"somebody has asked for it", func(s *scene) { s.drifts(); s.held(); s.rotation.Request.Targeted = true }, false},
		{"a policy holds it", func(s *scene) { s.drifts(); s.shows(record.Held, reason.Policy) }, false},
		{"a retry would not pass the freeze", func(s *scene) { s.drifts(); s.held(); s.rotation.Override.UpTo = s.Freeze(time.Time{}).ID }, false},
	})
}

func TestFollowerDelay(t *testing.T) {
	const follows = "pending earlier_run"
	recordtest.Decides(t, newScene, func(_ *scene, ws *record.WorkspaceRows) (string, string) {
		return shown(follow.FollowerDelay(ws, ws.Rotations[1]))
	}, []decision{
		{"a change during a run gets its own", func(s *scene) { s.follower() }, follows, "starts by itself after that run"},
		{"one with a target counts as running", func(s *scene) { s.follower().Bump = &record.Bump{} }, "running earlier_run", ""},
		{"a wait behind a hold is announced", func(s *scene) { s.follower(); s.held() }, follows + ", stuck in 15m0s", ""},
		{"so is one behind a lock", func(s *scene) { s.manualFollower(); s.locked() }, follows + ", stuck in 14m0s", ""},
		{"not if the run is about to be discarded", func(s *scene) { s.follower(); s.held(); s.Run.Unwanted = reason.RunReplaced }, follows, ""},
		{"a manual rotation does not wait for a hold", func(s *scene) { s.manualFollower(); s.held() }, follows, ""},
		{"its own retry does", func(s *scene) { s.manualFollower().Bump = &record.Bump{}; s.held() }, "running earlier_run, stuck in 15m0s", ""},
	})
}

func TestReplaced(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return follow.Replaced(ws, ws.Rotations[1:]) }, []row[bool]{
		{"a manual rotation takes the place of a held run", func(s *scene) { s.held(); s.follower(); s.manualFollower() }, true},
		{"not of one that goes on", func(s *scene) { s.manualFollower() }, false},
		{"not twice", func(s *scene) { s.held(); s.manualFollower(); s.Run.Unwanted = reason.RunReplaced }, false},
		{"not before its check", func(s *scene) { s.held(); s.Bindings[s.manualFollower().BindingID].CheckedAt = time.Time{} }, false},
		{"not once it has a target", func(s *scene) { s.held(); s.manualFollower().Bump = &record.Bump{} }, false},
		{"a person's retry does not", func(s *scene) { s.held(); s.follower().Request.At = s.Now }, false},
	})
}

func TestNewlyFrozen(t *testing.T) {
	frozen := frozenIn(remote.PhaseConfirmable)
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return follow.NewlyFrozen(ws) }, []row[bool]{
		{"a freeze finds a run that can be discarded", frozen, true},
		{"there is no freeze", func(s *scene) { s.Run.Phase = remote.PhaseConfirmable }, false},
		{"the run cannot be discarded yet", frozenIn(remote.PhasePlanning), false},
		{"it is being discarded already", func(s *scene) { frozen(s); s.Run.DiscardReason = reason.Frozen }, false},
		{"an outage keeps its backoff", func(s *scene) { frozen(s); s.failsFor(0) }, false},
	})
}

func TestSlot(t *testing.T) {
	discarding := func(s *scene) { s.shows(record.Running, reason.Discarding) }
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) record.Slot { return follow.Slot(ws) }, []row[record.Slot]{
		{"a run that goes on counts", func(s *scene) { s.Slot = record.SlotNone }, record.SlotTaken},
		{"a held one does not", (*scene).held, record.SlotNone},
		{"nor a blocked one", (*scene).blocked, record.SlotNone},
		{"nor one behind a lock", (*scene).locked, record.SlotNone},
		{"nor one behind another's run, in an outage too", func(s *scene) { s.shows(record.Running, reason.BehindRun); s.failsFor(0) }, record.SlotNone},
		{"a short outage keeps the slot", func(s *scene) { s.failsFor(2*time.Minute - 1) }, record.SlotTaken},
		{"one of two minutes frees it", func(s *scene) { s.failsFor(2 * time.Minute) }, record.SlotNone},
		{"a run keeps it for ten minutes in one phase", func(s *scene) { s.Run.PhaseSince = s.Now.Add(1 - 10*time.Minute) }, record.SlotTaken},
		{"and no longer", func(s *scene) { s.Run.PhaseSince = s.Now.Add(-10 * time.Minute) }, record.SlotNone},
		{"one that is being created has no phase", func(s *scene) { s.Run.ID, s.Run.PhaseSince = "", time.Time{} }, record.SlotTaken},
		{"a slow workspace's moves aside", func(s *scene) { s.SlowUntil = s.Now.Add(1) }, record.SlotSlow},
		{"if there is room", func(s *scene) { s.SlowUntil, s.Others = s.Now.Add(1), record.Places{{Slot: record.SlotSlow}: 10} }, record.SlotTaken},
		{"a discard keeps the slot for the next run", discarding, record.SlotTaken},
		{"but not through a long outage", func(s *scene) { discarding(s); s.failsFor(2 * time.Minute) }, record.SlotNone},
		{"a discard takes no slot", func(s *scene) { discarding(s); s.Slot = record.SlotNone }, record.SlotNone},
	})
}
