package evidence_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestAfterMending(t *testing.T) {
	var verdict code.Verdict
	wasWrong := func() *scene {
		s := newScene()
		s.Verified(s.db, reason.WrongSecret)
		s.Code.ReadingID = "reading-2"
		s.db.FirstDay, s.db.Code.RightUntil, verdict = &record.FirstDay{}, s.Now.Add(-time.Hour), code.Verdict{Result: code.Matches}
		return s
	}
	recordtest.Answers(t, wasWrong, func(s *scene, ws *record.WorkspaceRows) string {
		switch day := evidence.AfterMending(ws, s.db, verdict); {
		case day == nil:
			return "no change"
		case day.Fault != nil:
			return "behind"
		default:
			return fmt.Sprint("read the runs of ", day.MendedAt.Sub(day.RunsSince))
		}
	}, []row[string]{
		{"the runs tell whether wrong code has sent anything", asItIs, "read the runs of 1h0m0s"},
		{"code that was never right has", func(s *scene) { s.db.Code.RightUntil = time.Time{} }, "behind"},
		{"a first-day look cannot go by its runs", func(s *scene) { s.db.FirstDay.RunsSince = s.Now }, "behind"},
		{"code that is still wrong", func(*scene) { verdict.Reason = reason.SecretPinned }, "no change"},
		{"a missing input has sent nothing", func(s *scene) { s.db.Code.Reason = reason.InputMissing }, "no change"},
		{"the binding was mended, and not the code", func(s *scene) { s.Code.ReadingID = s.db.Code.ReadingID }, "no change"},
		{"a producer is exempt", (*scene).produces, "no change"},
		{"so is a binding with verify_code: false", func(s *scene) { s.db.Settings.DisregardsCode = true }, "no change"},
	})
}

func TestWhatWrongCodeHasSent(t *testing.T) {
	const behind = "1 read, never_delivered, next -1h0m0s"
	mended := func() *scene {
		s := newScene()
		s.Verified(s.db, "", "role.db")
		s.db.FirstDay.MendedAt = s.Now.Add(-time.Minute)
		return s
	}
	recordtest.Decides(t, mended, inquire, []decision{
		{"nothing", func(s *scene) { s.ran(time.Hour, drifted, change{Address: "role.api", Version: 3}) }, "1 read", ""},
		{"something at the counter's number, under another name", func(s *scene) { s.ran(time.Hour, change{Address: "role.old", Version: 7}) }, behind, ""},
		{"what was known before stands", func(s *scene) { s.db.FirstDay.DeliveredAt = s.Now.Add(-2 * day) }, "0 read, delivered -48h0m0s", ""},
		{"a bump to any number", func(s *scene) { s.ran(time.Hour, change{Address: "role.db", Version: 3}) }, behind, "used to send a wrong value"},
		{"a replacement", func(s *scene) { s.ran(time.Hour, replaced) }, behind, ""},
		{"perhaps something", func(s *scene) { s.plans[s.ran(time.Hour).ID] = plan.Source{} }, behind, ""},
		{"a run from before the code was wrong", func(s *scene) { s.ran(2*day, bumped) }, "0 read", ""},
		{"something in an apply that failed", func(s *scene) { fail(s.ran(time.Hour, replaced)) }, behind, ""},
		{"nothing yet, while one of its runs waits", func(s *scene) { s.ran(time.Hour).Phase = remote.PhaseConfirmable }, "0 read, next -24h0m0s", ""},
		{"a run from after it was mended has sent the secret", func(s *scene) { s.ran(0, bumped).CreatedAt = s.Now; s.ran(time.Hour, replaced) }, "1 read, delivered 0s", ""},
		{"unless it had variables of its own", func(s *scene) {
			run := s.ran(0, bumped)
			run.CreatedAt, run.OwnVariables = s.Now, true
		}, "1 read, never_delivered, next 0s", ""},
		{"or reached only one of the resources that an entry covers", func(s *scene) {
			s.wasBehind()
			s.Verified(s.db, "", "role.api", "role.db")
			s.db.Settings.Resources, s.ran(0, bumped).CreatedAt = []plan.Pattern{"role.*"}, s.Now
		}, "1 read, never_delivered, next -24h0m0s", ""},
		{"a saved plan is not waited for", func(s *scene) { s.ran(time.Hour).Phase = remote.PhaseSaved }, "0 read", ""},
		{"a run of wrong code delivers nothing", func(s *scene) { s.wasBehind(); s.ran(time.Hour, bumped) }, behind, "As before."},
	})
}
