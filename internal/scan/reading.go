package scan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

// A recorder turns the instances of a configuration into a [code.Reading].
type recorder struct {
	secretResolver
	reading code.Reading
	// writers has the resources that write each secret.
	writers map[ref.Secret][]*instance
	// counters are the sources that feed a version attribute unchanged, or an attribute that a binding may name.
	counters map[source]bool
	// choices has the first place at which each part of a root variable decides what is sent.
	choices map[source]place
	// rotated has the resources that a binding may target.
	rotated map[plan.Pattern]node
}

func record(root *scope, o Options) *code.Reading {
	r := &recorder{
		secretResolver: newSecretResolver(o.Vaults), writers: map[ref.Secret][]*instance{}, counters: map[source]bool{}, choices: map[source]place{},
		rotated: map[plan.Pattern]node{},
	}
	var resources []*instance
	for b := range root.allBlocks {
		r.noteChoice(b.countSources, placeOf(b.TypeRange))
		for _, i := range b.instances {
			if i.Type == "resource" {
				resources = append(resources, i)
				r.noteWriter(i)
			} else if i.Type == "module" && i.module == nil {
				r.addModule(i)
			}
		}
	}
	for _, i := range resources {
		r.addResource(i)
	}
	r.addCounters()
	r.reading.Dependencies = dependenciesOf(r.rotated)
	for _, name := range slices.Sorted(maps.Keys(root.variables)) {
		if root.variables[name].Value == cty.NilVal {
			at := placeOf(root.code.variables[name].at).stored()
			r.reading.Missing = append(r.reading.Missing, code.MissingInput{Name: name, At: at, PassedToRuns: o.Run != nil && slices.Contains(o.Run.PassedToRuns, name)})
		}
	}
	return &r.reading
}

func (p place) stored() code.Place { return code.Place{File: p.file, Line: p.line} }

func (r *recorder) noteWriter(i *instance) {
	if i.resourceType() == secretType {
		if id := r.secretOf(i).id; id != "" {
			r.writers[id] = append(r.writers[id], i)
		}
	}
}

func (r *recorder) noteChoice(marks cty.ValueMarks, at place) {
	for _, from := range marksOf[derivedFrom](marks) {
		if _, noted := r.choices[source(from)]; !noted && from.of == nil {
			r.choices[source(from)] = at
		}
	}
}

// addCounters sorts the counters into those whose numbers decide something, and the rest.
func (r *recorder) addCounters() {
	for _, counter := range slices.SortedFunc(maps.Keys(r.counters), compareCounters) {
		part := source{variable: counter.variable}
		at, decides := r.choices[part]
		for steps := counter.steps(); !decides && len(steps) > 0; steps = steps[1:] {
			part = part.step(steps[0], false)
			at, decides = r.choices[part]
		}
		if decides {
			r.reading.Choices = append(r.reading.Choices, code.Choice{Counter: counter.counter(), At: at.stored()})
		} else {
			r.reading.Counters = append(r.reading.Counters, counter.counter())
		}
	}
}

func compareCounters(a, b source) int {
	return cmp.Or(strings.Compare(a.variable, b.variable), strings.Compare(a.path, b.path))
}

func (r *recorder) addModule(call *instance) {
	why := "The module is not in the uploaded code or in the organization's private registry."
	switch named := call.moduleCall(); {
	case named.Source == "":
		why = "wobump cannot work out the module's source or version."
	case isLocal(named.Source):
		why = "The module's folder is not in the uploaded code, or has no Terraform files."
	default:
		why = cmp.Or(call.scope.modules.unfetched[named], why)
	}
	marks := derivedMarks(call.inputs()...)
	inputs := counterSetOf(marks, isAmbiguous(marks))
	r.reading.Gaps = append(r.reading.Gaps, code.Gap{Address: call.address, At: call.placeOf("source").stored(), Module: true, Why: why, Inputs: inputs})
}

// maxParts keeps a reading small where each of thousands of instances takes a whole map of counters.
const maxParts = 16

// counterSetOf returns the counters that may have gone into a value. all is set if its marks need not show them.
func counterSetOf(marks cty.ValueMarks, all bool) code.CounterSet {
	var parts []source
	for _, from := range marksOf[derivedFrom](marks) {
		if from.of == nil && !from.inList {
			parts = append(parts, source(from))
		}
	}
	if all || len(parts) > maxParts {
		return code.CounterSet{All: true}
	}
	var set code.CounterSet
	for _, part := range slices.SortedFunc(slices.Values(parts), compareCounters) {
		set.Parts = append(set.Parts, part.counter())
	}
	return set
}
