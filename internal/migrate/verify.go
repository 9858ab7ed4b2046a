package migrate

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

// An evaluation is what scan sees in a root module.
type evaluation struct {
	report  *scan.Report
	reading *code.Reading
	// arguments are the reading's, by their addresses without instance keys.
	arguments map[string][]*code.Argument
}

func evaluate(root scan.Root) (e evaluation, err error) {
	if e.report, err = root.Report(); err != nil {
		return e, err
	}
	if e.reading, _, err = root.Reading(); err != nil {
		return e, err
	}
	e.arguments = map[string][]*code.Argument{}
	for i, a := range e.reading.Arguments {
		address := withoutKeys(a.Address)
		e.arguments[address] = append(e.arguments[address], &e.reading.Arguments[i])
	}
	return e, nil
}

// verify scans the rewritten code, and refuses each move for which scan drafts no binding.
func (p *planner) verify(w *rewrite) error {
	edited := map[string][]byte{}
	for f, text := range w.texts {
		edited[f.realPath] = text
	}
	if len(edited) == 0 {
		return nil
	}
	outcomes := map[*namedRoot]*outcome{}
	for _, root := range p.roots {
		after, err := evaluate(root.Edited(edited))
		if err != nil {
			return fmt.Errorf("the rewritten code cannot be read, so nothing is changed: %w", err)
		}
		outcomes[root] = newOutcome(after)
	}
	p.refuseEach(func(m *move) *refusal { return outcomes[m.root].refusal(m, w.counters[m.counter]) })
	return nil
}

// An outcome is an evaluation of the rewritten code, ready to be asked about each move.
type outcome struct {
	evaluation
	// bound has the addresses that the bindings list, and counters their variables.
	bound, counters map[string]bool
	// findings has the one that best explains why each address is not bound, or should not be.
	findings map[string]scan.Finding
}

func newOutcome(after evaluation) *outcome {
	o := &outcome{after, map[string]bool{}, map[string]bool{}, map[string]scan.Finding{}}
	for _, b := range slices.Concat(after.report.Bindings, after.report.WithoutWorkspace) {
		// The bindings on one counter all list the same resources.
		counter := ref.Counter{Variable: b.Variable, Key: b.Key}.String()
		if !o.counters[counter] {
			o.counters[counter] = true
			for _, address := range b.Resources {
				o.bound[withoutKeys(address)] = true
			}
		}
	}
	for _, f := range lists.Keep(after.report.Findings, standsInTheWay) {
		for _, instance := range f.Addresses {
			if address := withoutKeys(instance); o.findings[address].Reason == "" || o.findings[address].Reason == scan.BindingWithheld {
				o.findings[address] = f
			}
		}
	}
	return o
}

func standsInTheWay(f scan.Finding) bool {
	return f.Severity == scan.Fault || slices.Contains([]scan.Reason{scan.SecretPlaceholder, scan.GeneratedKey, scan.MayNotRotate}, f.Reason)
}

// refusal takes the name of the move's counter, if it makes one.
func (o *outcome) refusal(m *move, counter string) *refusal {
	if m.isForProvider() {
		return nil
	}
	f, found := o.findings[m.address]
	isBound := o.bound[m.address] && (counter == "" || o.counters[counter])
	switch {
	case found && (!isBound || m.twin != nil):
		return refuse(Reason(f.Reason), "after a rewrite scan would draft no sound binding, since "+f.Message, f.Remedy)
	case !isBound:
		return refuse(Reason(scan.NoInstances), "scan would draft no binding, since it has no instance that takes a secret with these values", "give the workspace's values with --var or --var-file")
	}
	for _, a := range o.arguments[m.address] {
		if m.twin != nil && a.Counter.Variable == counter && a.Foreign != "" {
			return otherSource(m.name, a.Foreign)
		}
	}
	return nil
}
