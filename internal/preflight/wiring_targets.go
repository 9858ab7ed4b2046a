package preflight

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// testLead keeps a test's targets clear of bumps that are on their way, which would look like deliveries.
	testLead = 1000
	// testGap keeps them apart, so that one counter plus one does not look like the next.
	testGap = 17
)

// A wiringTest is a rotation of all of a workspace's bindings, in a plan-only run. It raises the counters
// for that run alone.
type wiringTest struct {
	Values []remote.RunValue
	// Unraised has, by binding id, the fault of each counter that is too high to try.
	Unraised map[string]*reason.Fault
	// rows has a rotation for each of the others, and is never stored.
	rows record.WorkspaceRows
}

// newWiringTest picks a target for each counter. All of them must be free of the faults of [check.Counter].
func newWiringTest(bindings []binding.Settings, vs remote.Variables) *wiringTest {
	t := &wiringTest{rows: record.WorkspaceRows{Rows: &record.Rows{}, Workspace: record.Workspace{Run: &record.Run{}}}, Unraised: map[string]*reason.Fault{}}
	present := map[string]int64{}
	for _, b := range bindings {
		present[b.Counter.String()], _ = vs.Counter(b.Counter)
	}
	lowestFirst := func(a, b binding.Settings) int {
		return cmp.Compare(present[a.Counter.String()], present[b.Counter.String()])
	}
	raised, targets := slices.Clone(vs), map[string]int64{}
	var highest int64
	for _, b := range slices.SortedStableFunc(slices.Values(bindings), lowestFirst) {
		name := b.Counter.String()
		if targets[name] == 0 {
			target := max(present[name]+testLead, highest+testGap)
			if fault := t.raise(raised.Feeding(b.Counter.Variable), b.Counter, target); fault != nil {
				t.Unraised[b.BindingID()] = fault
				continue
			}
			targets[name], highest = target, target
		}
		r := &record.Rotation{ID: b.BindingID(), Settings: b, State: record.Running, Bump: &record.Bump{From: present[name], To: targets[name]}}
		t.rows.Rotations, t.rows.Run.Members = append(t.rows.Rotations, r), append(t.rows.Run.Members, r.ID)
	}
	return t
}

// raise edits a variable, and makes that its value for the run.
func (t *wiringTest) raise(v *remote.Variable, c ref.Counter, target int64) *reason.Fault {
	value, err := counter.Write(v.Value, c.Key, target)
	if err != nil {
		return check.Unusable(c, err)
	}
	v.Value = value
	t.Values = slices.DeleteFunc(t.Values, func(earlier remote.RunValue) bool { return earlier.Name == c.Variable })
	t.Values = append(t.Values, asRunValue(*v, c))
	return nil
}

// asRunValue spells a counter's variable so that Terraform gets from a run what it would get from the workspace.
func asRunValue(v remote.Variable, c ref.Counter) remote.RunValue {
	parsed := v.HCL
	if v.Env {
		// The flag does nothing there. Terraform parses the text if the variable is declared as a collection.
		parsed = len(c.Key) > 0
	}
	if parsed {
		return remote.RunValue{Name: c.Variable, Literal: v.Value}
	}
	return remote.RunValue{Name: c.Variable, Literal: counter.Quote(v.Value)}
}

// Read reads the plan of the test, or of any run that is to be compared with it.
func (t *wiringTest) Read(src plan.Source) proof.Reading { return proof.Read(src, t.rows.Rotations) }
