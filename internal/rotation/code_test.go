package rotation_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/rotation"
)

// sending returns the reading of code in which db's counter sends a secret of kv-prod to role.db.
func sending(name string) *code.Reading {
	return &code.Reading{Arguments: []code.Argument{{
		Address: "role.db", Counter: ref.Counter{Variable: "db_version"}, Reads: []code.Read{{SecretName: code.SecretName{Vault: "kv-prod", Name: name}}},
	}}}
}

// read stores a reading, as a step does.
func (s *scene) read(reading *code.Reading) *rotation.CodeUnit {
	u := &rotation.CodeUnit{WorkspaceUnit: s.unit}
	u.Sighted(s.home())
	u.Read(reread.Inputs(s.WorkspaceRows, s.home(), s.snapshot), reading)
	return u
}

// readOnce gives a workspace that has no reading one that shows nothing.
func (s *scene) readOnce() {
	if s.Code.ReadingID == "" && s.home() != nil {
		s.read(&code.Reading{Unread: "It is not there."})
	}
}

func TestReadVerifiesTheBindings(t *testing.T) {
	readAs := func(name string) func(*scene) string {
		return func(s *scene) string {
			uses := s.read(sending(name)).Uses
			verdict := words(string(s.db.Code.Result), fault("fault", s.db.Fault), fault("behind", s.db.NeverDelivered()), when(s.db.AwaitsFirstDayLook(), "runs-to-read"))
			return clauses(verdict, "use "+string(uses[0].Status), s.stored())
		}
	}
	matched := func(s *scene) { s.read(sending("db")) }
	differed := func(s *scene) { s.db.FirstDay = &record.FirstDay{}; s.read(sending("api")) }
	table(t, asIs, readAs("db"), []row{
		{"right code changes nothing else", bumped, "matches; use bound; db running/queued 7→8"},
		{"mended code mends the binding", func(s *scene) { matched(s); differed(s) }, "matches runs-to-read; use bound; binding.mended/wrong_secret"},
		{
			"which is behind if its code was never right", differed,
			"matches behind never_delivered since now; use bound; binding.never_delivered/never_delivered, binding.mended/wrong_secret",
		},
	})
	const broken = "; use unbound; binding.broken/wrong_secret"
	table(t, asIs, readAs("api"), []row{
		{"wrong code breaks it", matched, "differs fault wrong_secret since now" + broken},
		{"a more basic fault stays", func(s *scene) { matched(s); s.db.Fault = &reason.Fault{Reason: reason.VariableMissing} }, "differs fault variable_missing; use unbound"},
		{
			"a bump that is outstanding proves nothing", func(s *scene) { matched(s); bumped(s) },
			"differs fault wrong_secret since now; use unbound; db running/queued 7→8 needs-target unprovable; binding.broken/wrong_secret",
		},
		{"unless verify_code is false", func(s *scene) { s.db.Settings.DisregardsCode = true; bumped(s) }, "differs; use unbound; db running/queued 7→8"},
	})
}

func TestACheckKeepsTheFaultOfTheCode(t *testing.T) {
	s := newScene()
	s.read(sending("api"))
	s.unit.Check(s.snapshot)
	equal(t, "fault", fault("db", s.db.Fault), "db wrong_secret since now")
}

func TestAFailedDownloadIsUnread(t *testing.T) {
	for _, tt := range []struct {
		kind   remote.FailureKind
		urgent bool
		want   string
	}{
		{remote.Unclear, true, "retry +5m0s"},
		{remote.Unclear, false, "retry +5m0s, or for a rotation"},
		{remote.Forbidden, false, "retry +1h0m0s"},
	} {
		s := newScene()
		in := reread.Inputs(s.WorkspaceRows, s.home(), s.snapshot)
		(&rotation.CodeUnit{WorkspaceUnit: s.unit}).NotDownloaded(in, &remote.Failure{Kind: tt.kind, Cause: "HTTP"}, tt.urgent)
		equal(t, "verdict", s.db.Code.Verdict, code.Verdict{Result: code.Unread, Message: "The code could not be downloaded (HTTP)."})
		equal(t, "next", at("retry", s.Code.RetryAt)+when(reread.Outdated(s.WorkspaceRows, in), ", or for a rotation"), tt.want)
	}
}

func TestNoRunIsMadeWithVariablesThatWereNotRead(t *testing.T) {
	table(t, func(s *scene) { s.smtp(); s.read(sending("db")) }, func(s *scene) string {
		request, _ := s.unit.Prepare(s.snapshot, "")
		return when(request != nil, "run")
	}, []row{
		{"a bump changes nothing", func(s *scene) { pending(s); s.raise() }, "run"},
		{"another variable does", func(s *scene) {
			pending(s)
			s.raise()
			s.snapshot.Variables = append(s.snapshot.Variables, remote.Variable{Name: "env"})
		}, ""},
		{"a counter that was bound after the reading does not", func(s *scene) {
			s.Code.Counters = nil
			s.Code.Inputs = reread.Digest(s.Limits, reread.Inputs(s.WorkspaceRows, s.home(), s.snapshot), nil)
			pending(s)
			s.raise()
		}, "run"},
	})
}

func TestUsesKeepTheirIDs(t *testing.T) {
	s := newScene()
	before, moved := s.read(sending("db")).Uses[0], sending("db")
	moved.Arguments[0].At.Line = 99
	equal(t, "after an edit", s.read(moved).Uses[0].ID, before.ID)
	equal(t, "with another secret", s.read(sending("api")).Uses[0].ID == before.ID, false)
}

func TestCodeThatIsNotWantedIsForgotten(t *testing.T) {
	for name, forget := range map[string]func(*scene, *rotation.CodeUnit){
		"without a binding": func(s *scene, u *rotation.CodeUnit) { s.db.RemovedAt = now; u.Verify() },
		"once it has gone":  func(_ *scene, u *rotation.CodeUnit) { u.Gone() },
	} {
		s := newScene()
		u := &rotation.CodeUnit{WorkspaceUnit: s.unit, Reading: s.read(sending("db")).Reading}
		forget(s, u)
		equal(t, name, fmt.Sprint(u.Reading, len(u.Uses), s.Code.ReadingID == ""), "<nil> 0 true")
	}
}

// polled gives our run a configuration that somebody has applied.
func (s *scene) polled(configuration string) {
	s.seen.Configuration, s.Applied.Configuration = configuration, configuration
	s.unit.Polled(s.seen)
}

func TestARunIsJudgedOnItsOwnCode(t *testing.T) {
	table(t, func(s *scene) { s.read(sending("db")); running(s) }, func(s *scene) string {
		s.judge(delivery)
		return words(when(s.Run.Verdict != nil, "judged"), s.Applied.NeverUpTo)
	}, []row{
		{"which has been read", func(s *scene) { s.polled("cv-1") }, "judged"},
		{"and not before", func(s *scene) { s.polled("cv-2") }, ""},
		{"a no is carried forward", func(s *scene) {
			s.polled("cv-1")
			s.Applied.NeverUpTo, s.Reviewed.CurrentRun = "run-0", "run-0"
		}, "judged run-1"},
		{"nor before it is known whether anybody has applied it", func(s *scene) { s.polled("cv-1"); s.Applied = record.AppliedCode{} }, ""},
	})
}
