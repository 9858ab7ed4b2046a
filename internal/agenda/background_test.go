package agenda_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestNextInBackground(t *testing.T) {
	next := func(s *scene, ws *record.WorkspaceRows) string {
		in := func(at time.Time) string {
			if at.IsZero() {
				return "never"
			}
			return max(0, at.Sub(s.Now)).String()
		}
		next := agenda.NextInBackground(ws)
		return fmt.Sprintf("read %s, inquire %s", in(next.ReadAt), in(next.InquireAt))
	}
	firstDay := func(s *scene) { s.Verified(s.db, ""); s.db.FirstDay = &record.FirstDay{RunsSince: s.Now} }
	recordtest.Answers(t, newScene, next, []row[string]{
		{"code that was never read", asItIs, "read 0s, inquire never"},
		{"a first-day look", firstDay, "read 1h0m0s, inquire 0s"},
		{"waits for code that may have changed", func(s *scene) { firstDay(s); s.Code.CompareDue = true }, "read 0s, inquire never"},
		{"a failure postpones both", func(s *scene) { firstDay(s); s.PostponedUntil = s.Now.Add(2 * time.Hour) }, "read 2h0m0s, inquire 2h0m0s"},
		{"and makes neither due", func(s *scene) { s.removed(); s.PostponedUntil = s.Now.Add(time.Hour) }, "read never, inquire never"},
	})
}

func TestAwaitsCode(t *testing.T) {
	recordtest.Answers(t, newScene, func(_ *scene, ws *record.WorkspaceRows) bool { return agenda.AwaitsCode(ws) }, []row[bool]{
		{"a routine check leaves it to the background", asItIs, false},
		{"a rotation needs it", func(s *scene) { s.Open(s.db) }, true},
		{"so does a bump that anybody's run may deliver", func(s *scene) { s.failed() }, true},
		{"unless nothing is bound", func(s *scene) { s.failed(); s.removed() }, false},
	})
}

func TestVerifyingComesBeforeAnyCall(t *testing.T) {
	s := newScene()
	s.Verified(s.db, "")
	s.Bind("api", "api_version")
	if at, priority := agenda.Next(s.ReadOnly(t), time.Time{}); at != s.Now || priority != record.Deciding {
		t.Errorf("got %s at priority %d", at, priority)
	}
}
