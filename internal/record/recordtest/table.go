package recordtest

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/record"
)

// A Scene is what a table starts each row from. It embeds a [Workspace].
type Scene interface {
	ReadOnly(t *testing.T) *record.WorkspaceRows
}

// A Row names a rule, changes the scene so that the rule decides, and has the answer.
type Row[S Scene, T comparable] = struct {
	Name    string
	Prepare func(S)
	Want    T
}

// Answers asks a question of a new scene for each row.
func Answers[S Scene, T comparable](t *testing.T, newScene func() S, ask func(S, *record.WorkspaceRows) T, rows []Row[S, T]) {
	t.Helper()
	for _, row := range rows {
		t.Run(row.Name, func(t *testing.T) {
			s := newScene()
			row.Prepare(s)
			if got := ask(s, s.ReadOnly(t)); got != row.Want {
				t.Errorf("got %+v, want %+v", got, row.Want)
			}
		})
	}
}

// A Decision is a [Row] whose answer comes with a message for people, of which Says is a part.
type Decision[S Scene] = struct {
	Name       string
	Prepare    func(S)
	Want, Says string
}

// Decides is [Answers] for decisions.
func Decides[S Scene](t *testing.T, newScene func() S, ask func(S, *record.WorkspaceRows) (answer, message string), rows []Decision[S]) {
	t.Helper()
	for _, row := range rows {
		t.Run(row.Name, func(t *testing.T) {
			s := newScene()
			row.Prepare(s)
			if got, message := ask(s, s.ReadOnly(t)); got != row.Want || !strings.Contains(message, row.Says) {
				t.Errorf("got %q saying %q, want %q saying %q", got, message, row.Want, row.Says)
			}
		})
	}
}
