package migrate

import (
	"slices"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/scan"
)

// An evaluation is what scan sees in a root module. Its maps are keyed by addresses without instance keys.
type evaluation struct {
	report    *scan.Report
	reading   *code.Reading
	arguments map[string][]*code.Argument
	// bound has the resources that the drafted bindings list, and counters the names of their counters.
	bound, counters map[string]bool
	// obstacles has the finding that best explains why each resource is not bound, or should not be.
	obstacles map[string]scan.Finding
}

func evaluate(root scan.Root) (_ *evaluation, err error) {
	e := &evaluation{arguments: map[string][]*code.Argument{}, bound: map[string]bool{}, counters: map[string]bool{}, obstacles: map[string]scan.Finding{}}
	if e.report, err = root.Report(); err != nil {
		return nil, err
	}
	if e.reading, _, err = root.Reading(); err != nil {
		return nil, err
	}
	for i, a := range e.reading.Arguments {
		address := withoutKeys(a.Address)
		e.arguments[address] = append(e.arguments[address], &e.reading.Arguments[i])
	}
	for _, b := range slices.Concat(e.report.Bindings, e.report.WithoutWorkspace) {
		// The bindings on one counter all list the same resources.
		if counter := (ref.Counter{Variable: b.Variable, Key: b.Key}).String(); !e.counters[counter] {
			e.counters[counter] = true
			for _, address := range b.Resources {
				e.bound[withoutKeys(address)] = true
			}
		}
	}
	for _, f := range lists.Keep(e.report.Findings, isObstacle) {
		for _, instance := range f.Addresses {
			if address := withoutKeys(instance); e.obstacles[address].Reason == "" || e.obstacles[address].Reason == scan.BindingWithheld {
				e.obstacles[address] = f
			}
		}
	}
	return e, nil
}

func isObstacle(f scan.Finding) bool {
	return f.Severity == scan.Fault || f.Reason == scan.MayNotRotate || Reason(f.Reason).IsMeant()
}
