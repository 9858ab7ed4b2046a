package rotation

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/plan"
)

const (
	// trialLead keeps a trial's targets clear of bumps that are on their way, which would look like deliveries.
	trialLead = 1000
	// trialGap keeps them apart, so that one counter plus one does not look like the next.
	trialGap = 17
)

// A Trial is a rotation of all of a workspace's bindings, in a plan-only run. It raises the counters
// for that run alone.
type Trial struct {
	Values []RunValue
	// Unraised has, by binding id, the fault of each counter that is too high to try.
	Unraised map[string]*Fault
	// unit holds a rotation for each of the others, and is never stored.
	unit WorkspaceUnit
}

// CanPlan reports whether a run there could show a write-only argument.
func CanPlan(w *Workspace) bool {
	return !w.MayNotQueue && !w.Local && !w.NoConfiguration && !tooOld(w.TerraformVersion)
}

// NewTrial picks a target for each counter. All of them must be free of [CounterFaults].
func NewTrial(bindings []Settings, vs Variables) *Trial {
	t := &Trial{unit: WorkspaceUnit{WorkspaceRecord: WorkspaceRecord{Run: &Run{}}}, Unraised: map[string]*Fault{}}
	present := map[string]int64{}
	for _, b := range bindings {
		present[b.Counter.String()], _ = vs.Counter(b.Counter)
	}
	lowestFirst := func(a, b Settings) int { return cmp.Compare(present[a.Counter.String()], present[b.Counter.String()]) }
	raised, targets := slices.Clone(vs), map[string]int64{}
	var highest int64
	for _, b := range slices.SortedStableFunc(slices.Values(bindings), lowestFirst) {
		name := b.Counter.String()
		if targets[name] == 0 {
			target := max(present[name]+trialLead, highest+trialGap)
			if fault := t.raise(raised.Feeding(b.Counter.Variable), b.Counter, target); fault != nil {
				t.Unraised[b.BindingID()] = fault
				continue
			}
			targets[name], highest = target, target
		}
		r := &Rotation{ID: b.BindingID(), Settings: b, State: Running, Bump: &Bump{From: present[name], To: targets[name]}}
		t.unit.Rotations, t.unit.Run.Members = append(t.unit.Rotations, r), append(t.unit.Run.Members, r.ID)
	}
	return t
}

// raise edits a variable, and makes that its value for the run.
func (t *Trial) raise(v *Variable, c Counter, target int64) *Fault {
	value, err := counter.Write(v.Value, c.Key, target)
	if err != nil {
		return counterFault(c, err)
	}
	v.Value = value
	t.Values = slices.DeleteFunc(t.Values, func(earlier RunValue) bool { return earlier.Name == c.Variable })
	t.Values = append(t.Values, AsRunValue(*v, c))
	return nil
}

// AsRunValue spells a counter's variable so that Terraform gets from a run what it would get from the workspace.
func AsRunValue(v Variable, c Counter) RunValue {
	parsed := v.HCL
	if v.Env {
		// The flag does nothing there. Terraform parses the text if the variable is declared as a collection.
		parsed = len(c.Key) > 0
	}
	if parsed {
		return RunValue{Name: c.Variable, Literal: v.Value}
	}
	return RunValue{Name: c.Variable, Literal: counter.Quote(v.Value)}
}

// Read reads the plan of the trial, or of any run that is to be compared with it.
func (t *Trial) Read(src plan.Source) Reading { return t.unit.Read(src) }
