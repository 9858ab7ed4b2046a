package rotation_test

import (
	"fmt"
	"testing"
	"time"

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
func (s *scene) read(reading *code.Reading, failure *remote.Failure) *rotation.CodeUnit {
	u := &rotation.CodeUnit{WorkspaceUnit: s.unit}
	u.Sighted(s.home())
	u.Read(reread.Inputs(s.WorkspaceRows, s.home(), s.snapshot), reading, failure)
	return u
}

func TestReadVerifiesTheBindings(t *testing.T) {
	readAs := func(name string) func(*scene) string {
		return func(s *scene) string {
			uses := s.read(sending(name), nil).Uses
			verdict := words(string(s.db.Code.Result), fault("fault", s.db.Fault), when(s.db.Landed, "landed"), when(s.db.AwaitsFirstDayLook(), "in-doubt"))
			return clauses(verdict, "use "+string(uses[0].Status), s.stored())
		}
	}
	matched := func(s *scene) { s.read(sending("db"), nil) }
	differed := func(s *scene) { matched(s); s.read(sending("api"), nil) }
	landed := func(s *scene) { s.db.Landed = true }
	table(t, asIs, readAs("db"), []row{
		{"right code changes nothing else", bumped, "matches; use bound; db running/queued 7→8"},
		{"mended code mends the binding", differed, "matches; use bound; binding.mended/wrong_secret"},
	})
	const broken = "; use unbound; binding.broken/wrong_secret"
	table(t, asIs, readAs("api"), []row{
		{"wrong code breaks it", func(s *scene) { matched(s); landed(s) }, "differs fault wrong_secret since now landed" + broken},
		{"what it seemed to land before does not count", landed, "differs fault wrong_secret since now in-doubt" + broken},
		{"a more basic fault stays", func(s *scene) { matched(s); s.db.Fault = &reason.Fault{Reason: reason.VariableMissing} }, "differs fault variable_missing; use unbound"},
		{
			"a bump that is outstanding proves nothing", func(s *scene) { matched(s); bumped(s) },
			"differs fault wrong_secret since now; use unbound; db running/queued 7→8 needs-target unprovable; binding.broken/wrong_secret",
		},
		{"unless verify_code is false", func(s *scene) { s.db.Settings.DisregardsCode = true; bumped(s); landed(s) }, "differs landed; use unbound; db running/queued 7→8"},
	})
}

func TestACheckKeepsTheFaultOfTheCode(t *testing.T) {
	s := newScene()
	s.read(sending("api"), nil)
	s.unit.Check(s.snapshot)
	equal(t, "fault", fault("db", s.db.Fault), "db wrong_secret since now")
}

func TestAFailedDownloadIsUnread(t *testing.T) {
	for kind, want := range map[remote.FailureKind]string{remote.Unclear: "retry +5m0s failing", remote.Forbidden: "retry +1h0m0s"} {
		s := newScene()
		s.read(nil, &remote.Failure{Kind: kind, Cause: "HTTP"})
		equal(t, "verdict", s.db.Code.Verdict, code.Verdict{Result: code.Unread, Message: "The code could not be downloaded (HTTP)."})
		equal(t, "next", words(at("retry", s.Code.RetryAt), when(s.Code.Failing, "failing")), want)
	}
}

func TestUsesKeepTheirIDs(t *testing.T) {
	s := newScene()
	before, moved := s.read(sending("db"), nil).Uses[0], sending("db")
	moved.Arguments[0].At.Line = 99
	equal(t, "after an edit", s.read(moved, nil).Uses[0].ID, before.ID)
	equal(t, "with another secret", s.read(sending("api"), nil).Uses[0].ID == before.ID, false)
}

func TestCodeThatIsNotWantedIsForgotten(t *testing.T) {
	for name, forget := range map[string]func(*scene, *rotation.CodeUnit){
		"without a binding": func(s *scene, u *rotation.CodeUnit) { s.db.RemovedAt = now; u.Verify() },
		"once it has gone":  func(_ *scene, u *rotation.CodeUnit) { u.Gone() },
	} {
		s := newScene()
		u := &rotation.CodeUnit{WorkspaceUnit: s.unit, Reading: s.read(sending("db"), nil).Reading}
		forget(s, u)
		equal(t, name, fmt.Sprint(u.Reading, len(u.Uses), s.Code.ReadingID == ""), "<nil> 0 true")
	}
}

func TestSighted(t *testing.T) {
	applied := remote.Run{ID: "run-2", Configuration: "cv-1", Ordinary: true, Phase: remote.PhaseApplied}
	table(t, func(s *scene) { s.read(sending("db"), nil) }, func(s *scene) string {
		s.unit.Sighted(s.home())
		return words(when(!reread.Current(s.WorkspaceRows), "in-doubt"), s.Applied.Configuration)
	}, []row{
		{"no news", asIs, ""},
		{"an upload", func(s *scene) { s.home().Configuration = "cv-2" }, "in-doubt"},
		{"somebody's apply", func(s *scene) { s.home().CurrentRun, s.home().Current = applied.ID, applied }, "in-doubt cv-1"},
		{"our own run", func(s *scene) { running(s); s.home().CurrentRun = s.Run.ID }, ""},
		{"and its end", func(s *scene) {
			judged(s)
			s.seen.Configuration, s.seen.Ordinary = "cv-1", true
			s.finish(remote.PhaseApplied)
			s.home().CurrentRun, s.home().Current.Phase = s.seen.ID, remote.PhaseApplied
		}, "cv-1"},
		{"its absence from the list", func(s *scene) { s.unit.NotListed() }, "in-doubt"},
	})
}

func TestARunIsJudgedOnItsOwnCode(t *testing.T) {
	table(t, func(s *scene) { s.read(sending("db"), nil); running(s) }, func(s *scene) string {
		s.judge(delivery)
		return words(when(s.Run.Verdict != nil, "judged"), s.Applied.NeverUpTo)
	}, []row{
		{"which has been read", func(s *scene) { s.Run.Configuration = "cv-1" }, "judged"},
		{"and not before", func(s *scene) { s.Run.Configuration = "cv-2" }, ""},
		{"a no is carried forward", func(s *scene) {
			s.Run.Configuration, s.Applied = "cv-1", record.AppliedCode{Configuration: "cv-1", NeverUpTo: "run-0"}
		}, "judged run-1"},
	})
}

func TestPostpone(t *testing.T) {
	s := newScene()
	s.unit.Postpone()
	s.unit.Settle()
	equal(t, "next reading", s.unit.Background.ReadAt.Sub(now), 5*time.Minute)
}
