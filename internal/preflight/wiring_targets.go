package preflight

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// targetOffset puts the targets far above any real bump under way, which would otherwise look like a delivery.
	targetOffset = 1000
	// targetSpacing keeps the targets apart, so that code which adds one to a counter does not seem to deliver another.
	targetSpacing = 17
)

// A wiringCheck rotates all of a workspace's bindings in a plan-only run. The counters are raised for that run alone.
type wiringCheck struct {
	Values []remote.RunValue
	// Unraised holds, by binding id, the fault of each counter that is too high to raise.
	Unraised map[string]*reason.Fault
	// rows holds a rotation for each binding whose counter was raised, for the guard to judge. It is never stored.
	rows record.WorkspaceRows
}

// newWiringCheck picks a target for each counter. Every counter must have passed its check.
func newWiringCheck(bindings []binding.Settings, vs remote.Variables) *wiringCheck {
	wc := &wiringCheck{rows: record.WorkspaceRows{Rows: &record.Rows{}, Workspace: record.Workspace{Run: &record.Run{}}}, Unraised: map[string]*reason.Fault{}}
	feeding, present := vs.Feeding(), map[string]int64{}
	for _, b := range bindings {
		present[b.Counter.String()], _ = feeding.Counter(b.Counter)
	}
	lowestFirst := func(a, b binding.Settings) int {
		return cmp.Compare(present[a.Counter.String()], present[b.Counter.String()])
	}
	draft, targets := bump.NewDraft(feeding), map[string]int64{}
	var highest int64
	for _, b := range slices.SortedStableFunc(slices.Values(bindings), lowestFirst) {
		name := b.Counter.String()
		if targets[name] == 0 {
			target := max(present[name]+targetOffset, highest+targetSpacing)
			if fault := draft.Set(b.Counter, target); fault != nil {
				wc.Unraised[b.BindingID()] = fault
				continue
			}
			targets[name], highest = target, target
		}
		r := &record.Rotation{ID: b.BindingID(), Settings: b, State: record.Running, Bump: &record.Bump{From: present[name], To: targets[name]}}
		wc.rows.Rotations, wc.rows.Run.Members = append(wc.rows.Rotations, r), append(wc.rows.Run.Members, r.ID)
	}
	for _, w := range draft.Writes() {
		wc.Values = append(wc.Values, asRunValue(w.Variable, w.Counters[0]))
	}
	return wc
}

// asRunValue spells a counter's variable so that Terraform gets from a run what it would get from the workspace.
func asRunValue(v remote.Variable, c ref.Counter) remote.RunValue {
	parsed := v.HCL
	if v.Env {
		// The HCL flag does nothing in the environment. Terraform parses the text if the variable is declared as a collection.
		parsed = len(c.Key) > 0
	}
	if parsed {
		return remote.RunValue{Name: c.Variable, Literal: v.Value}
	}
	return remote.RunValue{Name: c.Variable, Literal: counter.Quote(v.Value)}
}

// Read reads the plan of the check's run, or of any run that is to be compared with it.
func (wc *wiringCheck) Read(src plan.Source) proof.Reading { return proof.Read(src, wc.rows.Rotations) }
