package status_test

import (
	"maps"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/status"
)

func TestABindingWithoutAVerdictIsUnread(t *testing.T) {
	w := recordtest.NewWorkspace()
	fresh, verified := w.Bind("db", "db_version"), w.Bind("api", "api_version")
	fresh.Code.Verdict, verified.Code.Verdict = code.Verdict{}, code.Verdict{Result: code.Matches, Message: "main.tf:3"}
	if got := status.CodeOf(fresh); got.Result != code.Unread || got.Message == "" {
		t.Errorf("got %+v, want unread with a message", got)
	}
	if got := status.CodeOf(verified); got.Result != code.Matches || got.Message != "main.tf:3" {
		t.Errorf("got %+v, want the stored verdict", got)
	}
	totals := status.NewTotals()
	totals.Add(w.Rows, time.Hour)
	if want := map[code.Result]int{code.Matches: 1, code.Differs: 0, code.Unread: 1}; !maps.Equal(totals.Code, want) {
		t.Errorf("counted %v, want %v", totals.Code, want)
	}
}
