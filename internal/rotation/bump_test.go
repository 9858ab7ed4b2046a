package rotation_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// raise reads the code, checks the workspace, bumps and writes, as looks do. It describes the writes.
func (s *scene) raise() string {
	s.readOnce()
	s.unit.Check(s.snapshot)
	writes, due := s.unit.Bump(s.snapshot)
	text := when(!due, "not due")
	for _, w := range writes {
		*s.snapshot.Variables.Feeding()[w.Variable.Name] = w.Variable
		text = words(text, w.Variable.Name+"="+w.Variable.Value)
	}
	return text
}

func TestBump(t *testing.T) {
	outage := func(s *scene) { s.Outage = &record.Outage{} }
	table(t, asIs, func(s *scene) string { return clauses(s.raise(), s.stored()) }, []row{
		{"a ready rotation takes the next number", pending, "db_version=8; db running/queued 7→8 unwritten; counter.bumped"},
		{"no run is due while nothing is ready", asIs, "not due"},
		{"a freeze holds the bump", func(s *scene) { pending(s); s.Freeze(time.Time{}) }, "not due; db pending/frozen"},
		{"a look that did not read the variables bumps nothing", func(s *scene) { pending(s); s.snapshot.Checked = false }, "not due; db pending/checking"},
		{"code that has changed is read before the bump", func(s *scene) { pending(s); s.read(&code.Reading{}); s.home().Configuration = "cv-2" }, "not due; db pending/checking"},
		{"a new binding is verified before its bump", func(s *scene) { s.read(&code.Reading{}); s.Open(s.neighbour()) }, "not due; api pending/checking"},
		{"a look that did not find the workspace bumps nothing", func(s *scene) { pending(s); s.snapshot.Lookups = nil }, "not due; db pending/checking"},
		{
			"a shared counter is bumped once", func(s *scene) { pending(s); s.Open(s.neighbour()) },
			"db_version=8; db running/queued 7→8 unwritten, api running/queued 7→8 unwritten; counter.bumped, counter.bumped",
		},
		{
			"two counters never share a target", func(s *scene) { pending(s); s.Open(s.bind("smtp", 7)) },
			"db_version=8 smtp_version=9; db running/queued 7→8 unwritten, smtp running/queued 7→9 unwritten; counter.bumped, counter.bumped",
		},
		{"a lost write is repeated with the same number", func(s *scene) { pending(s); s.raise(); s.set(s.db, 7) }, "db_version=8; db running/queued 7→8 unwritten"},
		{"a write that has held is not repeated", bumped, "db running/queued 7→8"},
		{
			"a later rotation takes over from a failed one", func(s *scene) { failed(s); s.rotation.HalfApplied = true; s.Open(s.db) },
			"db_version=9; db superseded, db running/queued 8→9 unwritten half-applied; counter.bumped",
		},
		{
			"a neighbour's failed rotation shares the new target", func(s *scene) { failed(s); s.Open(s.neighbour()) },
			"db_version=9; db failed/run_errored 8→9 unwritten, api running/queued 8→9 unwritten; counter.bumped, counter.bumped",
		},
		{
			"a lowered counter joins the run", func(s *scene) { s.unit.Check(s.snapshot); s.set(s.db, 5); s.Open(s.smtp()) },
			"smtp_version=4 db_version=8; smtp running/queued 3→4 unwritten, db running/queued 5→8 unwritten; " +
				"binding.counter_lowered/counter_lowered, rotation.opened, counter.bumped, counter.bumped",
		},
		{"a renewal whose binding has gone shares it too", func(s *scene) {
			producing(s)
			failed(s)
			clear(s.Bindings)
			s.Open(s.neighbour())
		}, "db_version=9; db failed/run_errored 8→9 unwritten, api running/queued 8→9 unwritten; counter.bumped, counter.bumped"},
		{"a counter that the look did not cover waits for the next", func(s *scene) {
			s.db.Settings.Workspace, s.snapshot.Variables = "another-spelling", nil
			pending(s)
		}, "db pending/checking"},
		{"a new try is queued again", func(s *scene) { bumped(s); s.rotation.Reason = reason.TerraformUnavailable }, "db running/queued 7→8"},
		{"a new try during an outage keeps its reason", func(s *scene) { bumped(s); s.rotation.Reason = reason.TerraformUnavailable; outage(s) }, "db running/terraform_unavailable 7→8"},
		{"a first bump during an outage is queued", func(s *scene) { pending(s); outage(s) }, "db_version=8; db running/queued 7→8 unwritten; counter.bumped"},
	})
}

func TestBumpStoresTheTarget(t *testing.T) {
	s := newScene()
	pending(s)
	s.db.Starts = []time.Time{now.Add(-24 * time.Hour), hourAgo}
	s.raise()
	equal(t, "bump", *s.rotation.Bump, record.Bump{From: 7, To: 8, At: now, ReviewedUpTo: "run-0"})
	equal(t, "counter", s.counter(), "highest 8 floor 7 base 7 in-flight[8]")
	equal(t, "reviewed", s.Reviewed.CurrentRun, "run-0")
	equal(t, "starts of the last day", s.db.Starts, []time.Time{hourAgo, now})
}

func TestCounterThatCannotRiseIsNotWritten(t *testing.T) {
	s := newScene()
	pending(s)
	s.set(s.db, counter.Max)
	equal(t, "writes", s.raise(), "")
	equal(t, "fault", fault("db", s.db.Fault), "db variable_not_integer since now")
}

func TestBumpBegins(t *testing.T) {
	table(t, asIs, func(s *scene) string {
		s.raise()
		r := s.Rotations[len(s.Rotations)-1]
		return words(string(r.Trigger), r.SecretVersion, at("changed", r.ChangedAt), fmt.Sprint("starts=", len(s.db.Starts)),
			when(r.Bump.Ran, "ran"), when(r.Bump.Generation > 0, fmt.Sprint("generation=", r.Bump.Generation)))
	}, []row{
		{"a change keeps its age", pending, "event v1 changed -1m0s starts=1"},
		{"a renewal is behind from now, and wrote no version so far", renewalOpen, "renewal v1 changed now starts=1 generation=2"},
		{"a retry is no new start", func(s *scene) { judged(s); s.finish(remote.PhaseErrored); s.Now = now.Add(time.Minute) }, "event v1 changed -1m0s starts=0 ran"},
		{"a lowered counter is the sweep's find", func(s *scene) { s.unit.Check(s.snapshot); s.set(s.db, 5); s.Open(s.smtp()) }, "sweep v1 changed now starts=1"},
	})
}

// nextRun takes whatever is ready through a run whose plan delivers every bump to role.SECRET, and says
// whether wobump applies it.
func (s *scene) nextRun() string {
	s.Now = s.Now.Add(time.Minute)
	s.raise()
	if request, _ := s.unit.Prepare(s.snapshot, "user-wobump"); request == nil {
		return "no run"
	}
	s.seen = remote.Run{ID: s.NewID(), Phase: remote.PhaseConfirmable}
	s.unit.Created(s.seen)
	var changes []recordtest.Change
	for _, r := range s.Undelivered() {
		if value, _ := s.snapshot.Variables.Feeding().Counter(r.Settings.Counter); value == r.Bump.To {
			changes = append(changes, recordtest.Change{Address: "role." + secretName(r.Settings.Secret), Version: value})
		}
	}
	s.judge(slices.Compact(changes)...)
	if s.unit.Follow(s.seen, follow.Queue{}) == follow.Apply {
		return "apply"
	}
	return words(string(s.Run.Progress.State), string(s.Run.Progress.Reason))
}

// TestRunAfterADiscard starts where a person has discarded the run that would have sent 8 to role.db.
func TestRunAfterADiscard(t *testing.T) {
	const (
		held   = "held manual_apply; "
		stays  = "db failed/run_discarded 7→8 discarded at[role.db], "
		smtp   = "smtp running/queued 3→4"
		passed = "db running/queued 7→9 discarded at[role.db]"
	)
	smtpChanges := func(s *scene) { s.Open(s.smtp()) }
	putBack := func(s *scene) { s.set(s.db, 7); smtpChanges(s) }
	rotate := func(s *scene) { s.request.WholeSecret = true; s.rotate() }
	table(t, discarded, func(s *scene) string { return clauses(s.nextRun(), s.rotations()) }, []row{
		{"nothing starts by itself", asIs, "no run; db failed/run_discarded 7→8 discarded at[role.db]"},
		{"another secret's run is held", smtpChanges, held + stays + smtp},
		{"another secret's manual rotation is held", func(s *scene) { s.Open(s.smtp()).Request.At = now }, held + stays + smtp + " requested"},
		{
			"it outlasts the new target that a neighbour brings", func(s *scene) { s.Open(s.neighbour()) },
			held + "db failed/run_discarded 8→9 discarded at[role.db], api running/queued 8→9",
		},
		{"it passes to the rotation of a counter that was put back", putBack, held + "db superseded, " + smtp + ", " + passed},
		{"it passes to a change that was already waiting", func(s *scene) { s.Open(s.db) }, held + "db superseded, db running/queued 8→9 discarded at[role.db]"},
		{
			"it passes on if no plan was read", func(s *scene) { putBack(s); s.rotation.Discard.Addresses = nil },
			held + "db superseded, " + smtp + ", db running/queued 7→9 discarded",
		},
		{"it passes on if the discarded rotation was a manual one", func(s *scene) { putBack(s); s.rotation.Request.At = hourAgo }, held + "db superseded, " + smtp + ", " + passed},
		{"the addresses of two discards add up", func(s *scene) {
			second := s.bump(s.db, 8)
			second.State, second.Discarded, second.Discard = record.Failed, true, record.Discard{At: now, Addresses: []string{"role.copy"}}
			putBack(s)
		}, held + "db superseded, db superseded, " + smtp + ", db running/queued 7→9 discarded at[role.copy role.db]"},
		{"it outlasts its binding", func(s *scene) {
			s.db.RemovedAt = now
			s.set(s.db, 7)
			s.snapshot.Variables = append(s.snapshot.Variables, remote.Variable{Name: "renamed", Value: "1"})
			s.Open(s.Bind("db", "renamed"))
		}, held + stays + "db running/queued 1→2"},
		{"a manual rotation that is canceled does not lift it", func(s *scene) {
			rotate(s)
			_ = s.tx.Cancel(s.Rotations[1], ann)
			s.db.Canceled = nil // The cancellation would hold the run by itself.
			smtpChanges(s)
		}, held + stays + "db canceled, " + smtp},
		{"a new version lifts it", func(s *scene) {
			s.write("v2", now)
			s.list()
			s.Rotations[1].JoinedAt, s.Rotations[1].CreatedAt = minuteAgo, minuteAgo
		}, "apply; db superseded, db running/queued 8→9"},
		{"a version from before it does not, however late it is listed", func(s *scene) {
			s.write("v2", hourAgo)
			s.list()
			s.Rotations[1].JoinedAt, s.Rotations[1].CreatedAt = minuteAgo, minuteAgo
		}, held + "db superseded, db running/queued 8→9 discarded at[role.db]"},
		{"a manual rotation lifts it", rotate, "apply; db superseded, db running/queued 8→9 requested urgent"},
		{"a retry lifts it", func(s *scene) { s.retry() }, "apply; db running/queued 8→9 requested"},
		{"a failure without a discard passes none on", func(s *scene) {
			s.rotation.Discarded, s.rotation.Discard.Addresses = false, nil
			putBack(s)
		}, "apply; db superseded, " + smtp + ", db running/queued 7→9"},
	})
}

func TestWriteRefusedBlocksOnlyThatVariable(t *testing.T) {
	s := newScene()
	api, smtp := s.neighbour(), s.smtp()
	s.unit.WriteRefused(bump.Write{Counters: []ref.Counter{s.db.Settings.Counter}}, &remote.Failure{Kind: remote.Forbidden})
	equal(t, "faults", clauses(fault("db", s.db.Fault), fault("api", api.Fault), fault("smtp", smtp.Fault)),
		"db permission_denied since now; api permission_denied since now")
}

// TestTakeBack starts with our run for db's bump to 8, which would write db's own secret.
func TestTakeBack(t *testing.T) {
	const blocked, restored = "db blocked/writes_own_secret", "; counter.restored; highest 8 floor 7 base 7 in-flight[8]"
	harmful := func(s *scene) {
		running(s)
		s.judge(delivery, ownSecret)
		s.Run.DiscardReason, s.seen.Phase = reason.WritesOwnSecret, remote.PhaseDiscarded
	}
	table(t, harmful, func(s *scene) string { s.finish(s.seen.Phase); return clauses(s.stored(), s.counter()) }, []row{
		{"the rotation loses its target, and the old number is not a lowered one", asIs, blocked + restored},
		{"a person must ask again", func(s *scene) {
			s.rotation.Request, s.rotation.Override = record.ManualRequest{At: now}, record.Override{UpTo: "id-000"}
		}, blocked + restored},
		{"a neighbour that has no target yet is blocked too", func(s *scene) { s.Open(s.neighbour()) }, blocked + ", api blocked/writes_own_secret" + restored},
		{"a neighbour's renewal that was applied is left alone", func(s *scene) {
			s.Open(s.neighbour()).Bump = &record.Bump{From: 6, To: 7, Written: true, Apply: &record.RenewalApply{}}
		}, blocked + ", api pending/debounce 6→7 proven" + restored},
		{"the run's other rotations keep their target", func(s *scene) {
			s.Run.Members = append(s.Run.Members, s.bump(s.smtp(), 4).ID)
		}, blocked + ", smtp running/queued 3→4" + restored},
		{"a person who discarded the run first is remembered", func(s *scene) { s.Run.DiscardReason = "" }, blocked + " discarded at[role.db secret.db]" + restored},
		{"it is too late once the apply has begun", func(s *scene) {
			s.seen.Phase, s.seen.Confirmed = remote.PhaseCanceled, true
		}, "db failed/run_canceled 7→8 needs-target in-doubt[role.db secret.db]; highest 8 floor 8 base 7 in-flight[8]"},
	})
}
