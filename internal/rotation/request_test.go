package rotation_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// refusal describes the kind of an error. It returns "" for none.
func refusal(err error) string {
	if _, refused := errors.AsType[record.StateError](err); refused {
		return "refused"
	}
	return when(err != nil, fmt.Sprint(err))
}

func (s *scene) rotate() string {
	_, err := s.tx.Rotate(s.request)
	return refusal(err)
}

func (s *scene) retry() string { return refusal(s.unit.Retry(s.rotation, s.request)) }

func TestRotate(t *testing.T) {
	const (
		asked          = "db pending/checking requested urgent"
		opened, joined = "; rotation.opened by ann, rotation.requested by ann; list db urgent", "; rotation.requested by ann; list db urgent"
	)
	table(t, asIs, func(s *scene) string { return clauses(s.rotate(), s.stored()) }, []row{
		{"it opens a rotation though nothing has changed", asIs, asked + opened},
		{"it takes over one that has no target", pending, asked + joined},
		{"it leaves one that has a target", bumped, "db running/queued 7→8, " + asked + opened},
		{"it may allow targeting", func(s *scene) { s.request.Targeted = true }, asked + " targeted" + opened},
		{"a second request waits for another listing", func(s *scene) { s.Open(s.db).Request.Listed = true }, asked + joined},
		{"it frees each rotation that waits for a person, and lifts its discard", func(s *scene) {
			for range 2 {
				r := s.Open(s.db)
				block(r, reason.WritesOwnSecret)
				r.Discarded, r.Discard.Addresses = true, []string{"role.db"}
			}
		}, "db pending/checking requested, " + asked + "; rotation.requested by ann, rotation.requested by ann; list db urgent"},
		{"a whole secret goes to its producer alone", func(s *scene) { producing(s); s.consumer(); s.request.WholeSecret = true }, asked + " whole-secret" + opened},
		{"a later request still means the whole secret", func(s *scene) { renewalOpen(s); s.rotation.Request.WholeSecret = true }, asked + " whole-secret" + joined},
		{"a producer can be named by its workspace", producing, asked + opened},
		{"a freeze shows at once", func(s *scene) { s.Freeze(time.Time{}) }, "db pending/frozen requested urgent" + opened},
		{"no binding matches", func(s *scene) { s.db.RemovedAt = now }, "not found"},
	})
}

func TestRotateStoresWhoAsked(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		rotations, _ := s.tx.Rotate(ann)
		r, first := rotations[0], s.tx.Audit[0]
		return words(string(r.Trigger), r.Actor, r.ManualReason, r.SecretVersion, at("changed", r.ChangedAt), at("asked", r.Request.At),
			"first", string(first.Reason), when(s.db.CheckedAt.IsZero(), "check due"))
	}, []row{
		{"in a new rotation, which skips the debounce", asIs, "manual ann leak v1 changed now asked now first checking check due"},
		{"in a change, which keeps its age", pending, "manual ann leak v1 changed -1m0s asked now first checking check due"},
		{"in a renewal, which is behind from now", renewalOpen, "manual ann leak v1 changed now asked now first checking check due"},
	})
}

func TestRotateOverridesFreezes(t *testing.T) {
	const passes = "db pending/checking requested urgent overrides"
	overriding := func(s *scene) { s.request.OverrideFreeze = true; pending(s); s.Freeze(time.Time{}) }
	elsewhere := func(s *scene) { s.Freezes[0].Workspace = "app-*" }
	table(t, overriding, func(s *scene) string {
		s.rotate()
		text := clauses(s.rotations(), when(s.rotation.Override.UpTo != "", "up to "+s.rotation.Override.UpTo))
		for _, e := range s.tx.Audit {
			text = clauses(text, when(e.Action == record.FreezeOverridden, words(e.Actor, "overrode", e.FreezeID, "for", e.ManualReason)))
		}
		return text
	}, []row{
		{"it passes a freeze, and says so", asIs, passes + "; up to id-002; ann overrode id-002 for leak"},
		{"it passes all that are in force", func(s *scene) { elsewhere(s); s.Freeze(time.Time{}) }, passes + "; up to id-003; ann overrode id-003 for leak"},
		{
			"the binding's earlier bump passes too", failed,
			passes + ", db failed/run_errored 7→8 overrides; up to id-002; ann overrode id-002 for leak; ann overrode id-002 for leak",
		},
		{"a freeze of other workspaces leaves no entry", elsewhere, passes + "; up to id-002"},
		{"a workspace whose name is not known yet gets an entry", func(s *scene) { elsewhere(s); s.rotation.Workspace.Name = "" }, passes + "; up to id-002; ann overrode for leak"},
		{"an override of later freezes stays", func(s *scene) { s.rotation.Override.UpTo = "id-999" }, passes + "; up to id-999"},
		{"without a freeze there is nothing to pass", func(s *scene) { s.Freezes = nil }, "db pending/checking requested urgent"},
	})
}

func TestOverrideIsStoredForTheConsumers(t *testing.T) {
	s := newScene()
	renewalOpen(s)
	f := s.Freeze(time.Time{})
	s.request.OverrideFreeze, s.request.WholeSecret = true, true
	s.rotate()
	equal(t, "override", s.rotation.Override, record.Override{Actor: "ann", Reason: "leak", UpTo: f.ID, Reach: record.Reach{WholeSecret: true}})
}

func TestRetry(t *testing.T) {
	const retried, retrying = "; rotation.retried by ann; list db urgent; check due", "db running/retrying 7→8 needs-target requested"
	byAdmin := func(s *scene) {
		s.rotation.Request, s.rotation.Override = record.ManualRequest{At: hourAgo, Urgent: true, Listed: true}, record.Override{UpTo: "id-000"}
	}
	table(t, asIs, func(s *scene) string {
		return clauses(s.retry(), s.stored(), when(s.db.CheckedAt.IsZero(), "check due"))
	}, []row{
		{"a failed rotation takes a new target at once, with all its retries", func(s *scene) {
			failed(s)
			s.rotation.Errors, s.rotation.Bump.RetryAt = 4, now.Add(time.Hour)
		}, retrying + retried},
		{"a discard is lifted", discarded, retrying + retried},
		{"another binding's discard stays", func(s *scene) {
			discarded(s)
			s.rotation = s.bump(s.smtp(), 4)
			fail(s.rotation)
		}, "db failed/run_discarded 7→8 discarded at[role.db], smtp running/retrying 3→4 needs-target requested; rotation.retried by ann; list smtp urgent"},
		{"a renewal whose version was not found starts over", func(s *scene) { renewalApplied(s); fail(s.rotation) }, retrying + retried},
		{"a blocked one keeps its target", func(s *scene) { bumped(s); block(s.rotation, reason.PermissionDenied) }, "db running/retrying 7→8 requested" + retried},
		{"after the bump it inherits neither urgency nor an override", func(s *scene) { failed(s); byAdmin(s) }, retrying + retried},
		{
			"before the bump it keeps both", func(s *scene) { pending(s); block(s.rotation, reason.VariableMissing); byAdmin(s) },
			"db pending/checking requested urgent overrides" + retried,
		},
		{"a running one is refused", bumped, "refused; db running/queued 7→8"},
	})
}

func TestRetryOfAMemberReadsOurRunAgain(t *testing.T) {
	waits := func(s *scene) { running(s); s.Run.PollAt = now.Add(time.Minute) }
	denied := func(s *scene) {
		s.Run.Outage, s.Run.Blocked = &record.Outage{}, reason.PermissionDenied
		block(s.rotation, reason.PermissionDenied)
	}
	const retried = "; rotation.retried by ann; poll now"
	table(t, waits, func(s *scene) string { return clauses(s.retry(), s.stored(), s.polling()) }, []row{
		{"one that could not be followed", denied, "db blocked/permission_denied 7→8" + retried},
		{"one that allowed targeting still does", func(s *scene) { denied(s); s.rotation.Request.Targeted = true }, "db blocked/permission_denied 7→8 targeted" + retried},
		{"one that is held for drift, as targeted", func(s *scene) {
			s.judge(delivery, drift)
			s.rotation.State, s.rotation.Reason, s.request.Targeted = record.Held, reason.UnrelatedChanges, true
		}, "db held/unrelated_changes 7→8 targeted" + retried},
	})
}

// Each row starts from a run that is held for drift, and that was made for db and smtp.
func TestATargetedRetryCoversTheWholeRun(t *testing.T) {
	const (
		db, smtp = "db held/unrelated_changes 7→8", ", smtp held/unrelated_changes 3→4"
		once     = "; rotation.retried by ann"
		twice    = once + ", rotation.retried by ann"
	)
	held := func(s *scene) {
		bumped(s)
		s.StartRun(s.rotation, s.bump(s.smtp(), 4))
		s.judge(delivery, recordtest.Change{Address: "role.smtp", Version: 4}, drift)
		for _, r := range s.Rotations {
			r.State, r.Reason = record.Held, reason.UnrelatedChanges
		}
		s.request.Targeted = true
	}
	wholeSecret := func(s *scene) {
		for _, r := range s.Rotations {
			r.Request.WholeSecret = true
		}
	}
	table(t, held, func(s *scene) string { return clauses(s.retry(), s.stored()) }, []row{
		{"each rotation allows it, and has an entry", asIs, db + " targeted" + smtp + " targeted" + twice},
		{"one that allows it already is left alone", func(s *scene) { s.Rotations[1].Request.Targeted = true }, db + " targeted" + smtp + " targeted" + once},
		{"so is one outside the run", func(s *scene) { s.Open(s.db) }, db + " targeted" + smtp + " targeted, db pending/debounce" + twice},
		{"it does not pass on to the other secret's consumers", wholeSecret, db + " targeted whole-secret" + smtp + " targeted" + twice},
		{"a team's does not pass on beyond its workspaces", func(s *scene) { wholeSecret(s); s.request.Scope = ref.Scope{"db-*"} }, db + " targeted" + smtp + " targeted" + twice},
		{"a refusal changes none", func(s *scene) { s.Freeze(time.Time{}) }, "refused; " + db + smtp},
	})
}

func TestCancel(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		return clauses(refusal(s.tx.Cancel(s.rotation, ann)), s.stored(), when(s.db.Canceled != nil, "behind"))
	}, []row{
		{"before the bump it leaves the binding behind", pending, "db canceled; rotation.canceled by ann; behind"},
		{"after the bump it is refused", bumped, "refused; db running/queued 7→8"},
		{"after the end it is refused", func(s *scene) { judged(s); s.finish(remote.PhaseApplied) }, "refused; db applied"},
	})
}

func TestFreeze(t *testing.T) {
	s, until := newScene(), now.Add(time.Hour)
	f, err := s.tx.Freeze("*-prod", until.In(time.FixedZone("Berlin", 3600)), ann)
	equal(t, "error", err, nil)
	equal(t, "freezes", s.Freezes, []*record.Freeze{f})
	equal(t, "freeze", *f, record.Freeze{ID: "id-001", Workspace: "*-prod", Until: until, Reason: "leak", Actor: "ann", CreatedAt: now})
	e := s.tx.Audit[0]
	equal(t, "entry", words(s.audit(), e.FreezeID, string(e.Workspace), e.ManualReason, at("until", e.Until)), "freeze.started by ann id-001 *-prod leak until +1h0m0s")
}

func TestFreezesAreLimited(t *testing.T) {
	s := newScene()
	s.Freezes = slices.Repeat([]*record.Freeze{{}}, 499)
	for _, want := range []string{"", "refused"} {
		_, err := s.tx.Freeze("*", time.Time{}, ann)
		equal(t, "error", refusal(err), want)
		equal(t, "freezes", len(s.Freezes), 500)
	}
}

func TestFreezeForStart(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		s.tx.FreezeForStart()
		last := s.Freezes[len(s.Freezes)-1]
		return clauses(s.audit(), words(fmt.Sprint(len(s.Freezes)), string(last.Workspace), last.Lasts()))
	}, []row{
		{"it freezes every workspace", asIs, "freeze.started by config; 1 * until an admin ends the freeze"},
		{"not twice", func(s *scene) { s.tx.FreezeForStart() }, "1 * until an admin ends the freeze"},
		{"a person's freeze does not stand for it", func(s *scene) { s.Freeze(time.Time{}) }, "freeze.started by config; 2 * until an admin ends the freeze"},
		{"the limit does not keep the server from starting", func(s *scene) {
			s.Freezes = slices.Repeat([]*record.Freeze{{}}, record.MaxFreezes)
		}, "freeze.started by config; 501 * until an admin ends the freeze"},
	})
}

func TestOnlyAnAdminEndsAnAdminsFreeze(t *testing.T) {
	admin := manual.Request{Actor: "lead", Scope: ref.Everywhere(), AdminOf: ref.Everywhere()}
	for _, tt := range []struct {
		starts, ends manual.Request
		want         error
	}{{admin, ann, record.ScopeError("An admin or the server's --frozen flag started this freeze. Have an admin end it.")}, {admin, admin, nil}, {ann, admin, nil}} {
		s := newScene()
		f, _ := s.tx.Freeze("*", time.Time{}, tt.starts)
		equal(t, tt.ends.Actor+" ends the freeze of "+tt.starts.Actor, s.tx.Unfreeze(f.ID, tt.ends), tt.want)
		equal(t, "it stands", len(s.Freezes) == 1, tt.want != nil)
	}
}

func TestUnfreeze(t *testing.T) {
	s := newScene()
	first, second, third := s.Freeze(time.Time{}), s.Freeze(time.Time{}), s.Freeze(time.Time{})
	equal(t, "error", s.tx.Unfreeze(second.ID, ann), nil)
	equal(t, "error of a second try", s.tx.Unfreeze(second.ID, ann), record.ErrNotFound)
	equal(t, "freezes", s.Freezes, []*record.Freeze{first, third})
	equal(t, "error for the oldest", s.tx.Unfreeze(first.ID, ann), nil)
	e := s.tx.Audit[0]
	equal(t, "entries", words(s.audit(), e.FreezeID, string(e.Workspace)), "freeze.ended by ann, freeze.ended by ann id-002 *")
}

func TestACanceledRenewalSaysThatItsCommandMakesANewPassword(t *testing.T) {
	s := newScene()
	pending(s)
	s.rotation.Settings.Renew = &schedule.Schedule{}
	equal(t, "error", s.tx.Cancel(s.rotation, ann), nil)
	if !strings.Contains(s.rotation.Message, "To create a new password: wobump rotate") {
		t.Errorf("got %q", s.rotation.Message)
	}
}
