package bump_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

func (s *scene) variables() remote.Feeding {
	return remote.Variables{
		{ID: "var-db", Name: "db_version", Value: fmt.Sprint(s.value)},
		{ID: "var-map", Name: "versions", Value: "{ a = 1, b = 2 } # kept", HCL: true},
		{ID: "var-env", Name: "TF_VAR_api_version", Value: "4", Env: true},
	}.Feeding()
}

func key(name string) ref.Counter { return ref.Counter{Variable: "versions", Key: []string{name}} }

func written(writes bump.Writes) string {
	var all []string
	for _, w := range writes {
		all = append(all, fmt.Sprintf("%s: %s for %v", w.Variable.ID, w.Variable.Value, w.Counters))
	}
	return strings.Join(all, "; ")
}

// Each row sets its counters to 9, one after the other.
func TestDraft(t *testing.T) {
	for _, tt := range []struct {
		name     string
		counters []ref.Counter
		want     string
		fault    reason.Code
	}{
		{"a variable gets the number", []ref.Counter{dbVersion}, "var-db: 9 for [db_version]", ""},
		{"so does one in the environment", []ref.Counter{{Variable: "api_version"}}, "var-env: 9 for [api_version]", ""},
		{"a map keeps all else", []ref.Counter{key("a")}, `var-map: { a = 9, b = 2 } # kept for [versions["a"]]`, ""},
		{"its keys share one write", []ref.Counter{key("a"), dbVersion, key("b")}, `var-map: { a = 9, b = 9 } # kept for [versions["a"] versions["b"]]; var-db: 9 for [db_version]`, ""},
		{"no key is created, and the other writes stand", []ref.Counter{dbVersion, key("c")}, "var-db: 9 for [db_version]", reason.VariableMissing},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var fault *reason.Fault
			draft := bump.NewDraft(newScene().variables())
			for _, c := range tt.counters {
				fault = draft.Set(c, 9)
			}
			if got, code := written(draft.Writes()), cmp.Or(fault, &reason.Fault{}).Reason; got != tt.want || code != tt.fault {
				t.Errorf("got %q and %q, want %q and %q", got, code, tt.want, tt.fault)
			}
		})
	}
}

func TestRestores(t *testing.T) {
	harmful := func(s *scene, rotations ...*record.Rotation) {
		v := &record.Verdict{}
		for _, r := range rotations {
			v.TakeBack = append(v.TakeBack, record.Harm{Counter: r.Settings.Counter, Target: r.Bump.To})
		}
		s.StartRun(rotations...).Verdict = v
	}
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return written(bump.Restores(ws, s.variables())) }, []row[string]{
		{"a harmful bump is taken back, and no other", func(s *scene) { s.other(4); harmful(s, s.bumped()) }, "var-db: 7 for [db_version]"},
		{"so is each of several", func(s *scene) { harmful(s, s.bumped(), s.other(4)) }, "var-db: 7 for [db_version]; var-env: 3 for [api_version]"},
		{"to before the first undelivered bump", func(s *scene) { harmful(s, s.bumped()); s.remember(record.CounterHistory{Base: 5}) }, "var-db: 5 for [db_version]"},
		{"somebody else's number stays", func(s *scene) { harmful(s, s.bumped()); s.value = 50 }, ""},
		{"a repeat after a crash writes nothing", func(s *scene) { harmful(s, s.bumped()); s.value = 7 }, ""},
		{"a variable that is gone is not created", func(s *scene) { harmful(s, s.Bump(s.Bind("smtp", "gone"), 2)) }, ""},
	})
}

func TestNotKept(t *testing.T) {
	notKept := func(s *scene, ws *record.WorkspaceRows) string {
		if f := bump.NotKept(ws.Rotations, s.variables()); f != nil {
			return f.Cause
		}
		return ""
	}
	const undone = " did not keep the number that wobump wrote"
	recordtest.Answers(t, newScene, notKept, []row[string]{
		{"each counter holds its target", func(s *scene) { s.bumped(); s.other(4) }, ""},
		{"one write was undone", func(s *scene) { s.bumped(); s.other(5) }, "api_version" + undone},
		{"a higher number is not the target either", func(s *scene) { s.bumped(); s.value = 9 }, "db_version" + undone},
		{"a variable is gone", func(s *scene) { s.Bump(s.Bind("smtp", "gone"), 2) }, "gone" + undone},
	})
}

func TestContested(t *testing.T) {
	contested := func(s *scene, ws *record.WorkspaceRows) string {
		history, fault := bump.Contested(ws, ws.Rotations[0], s.variables())
		return fmt.Sprint(history.Undone, " ", fault != nil)
	}
	readBack := func(value int64, undoneBefore int) func(*scene) {
		return func(s *scene) { s.bumped(); s.value = value; s.remember(record.CounterHistory{Undone: undoneBefore}) }
	}
	recordtest.Answers(t, newScene, contested, []row[string]{
		{"a write that is undone is counted", readBack(7, 0), "1 false"},
		{"a second may be", readBack(7, 1), "2 false"},
		{"the third blocks, and a retry gets three more", readBack(7, 2), "0 true"},
		{"one that is kept ends the row", readBack(8, 2), "0 false"},
		{"a higher number undoes nothing", readBack(9, 2), "0 false"},
		{"deleting the variable does", func(s *scene) { s.Bump(s.Bind("smtp", "gone"), 2) }, "1 false"},
	})
}
