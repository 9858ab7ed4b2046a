package scan

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// The marks on a value say how it came about. The first two are its identity, which only an
// expression that hands a value on unchanged may keep; see [derive].
type (
	// exact is on the source itself. It is never on a known collection, whose parts have their own.
	exact source
	// written is on a number that the code spells out. variable is set if a module's default
	// supplied it, and at is then the module's call.
	written struct {
		at       place
		variable string
	}

	// derived is on whatever was computed from a source that is unknown, or might be a counter.
	derived source
	// within is on a known collection of a root variable. It serves only to name a missing key.
	within source
	// restsOn is on whatever a root variable had a say in.
	restsOn string
	// unset is on whatever is unknown because this root variable has no value.
	unset string
	// wanting is on what stands in for this part of a root variable, which is missing or null.
	wanting string
	// after is on whatever Terraform evaluates after this block.
	after struct{ block *block }
	// filedAsKey is on a text made of an object that holds this resource's value under a key's name.
	filedAsKey struct{ of *instance }
	// computed names an operation that a value went through.
	computed string
	// unevaluated names a function that scan does not have, and that made a value unknown.
	unevaluated string
	// sensitive is on what a plan hides. It names the cause.
	sensitive struct{ at place }
	// undecided is on a value that might come from any of several sources, or from none that scan sees.
	undecided struct {
		why string
		lack
	}
	// failed is on the result of an expression that is an error, which try and can catch.
	failed struct {
		at      place
		summary string
	}
)

// marked returns the marks of one kind.
func marked[Mark any](marks cty.ValueMarks) []Mark {
	var found []Mark
	for mark := range marks {
		if m, ok := mark.(Mark); ok {
			found = append(found, m)
		}
	}
	return found
}

func has[Mark any](marks cty.ValueMarks) bool { return len(marked[Mark](marks)) > 0 }

// sourceOf returns the source that the value is, unchanged.
func sourceOf(v cty.Value) (source, bool) {
	if found := marked[exact](v.Marks()); len(found) == 1 {
		return source(found[0]), true
	}
	return source{}, false
}

// derive returns the marks for something that is computed from these values.
func derive(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for _, v := range values {
		for _, part := range cty.DeepValues(v) {
			addDerived(marks, part)
		}
	}
	return marks
}

// addDerived adds the value's own marks, without its identity.
func addDerived(marks cty.ValueMarks, v cty.Value) {
	// What is known does not depend on what is not, though that went into it, as in [secret] != [].
	certain := v.IsKnown() && v.Type().IsPrimitiveType()
	for mark := range v.Marks() {
		switch mark := mark.(type) {
		case undecided, unset, unevaluated:
			if !certain {
				marks[mark] = struct{}{}
			}
		case derived:
			if !certain || mark.of == nil {
				marks[mark] = struct{}{}
			}
		case exact:
			// A map of thousands of names would otherwise leave a mark for each.
			if !v.IsKnown() || isWhole(v) {
				marks[derived(mark)] = struct{}{}
			}
		case written, wanting, within:
		default:
			marks[mark] = struct{}{}
		}
	}
}

// open takes a value's own marks off, and returns those that its parts inherit.
func open(v cty.Value) (cty.Value, cty.ValueMarks) {
	marks := cty.ValueMarks{}
	addDerived(marks, v)
	v, _ = v.Unmark()
	return v, marks
}

// background returns the value's own marks without its identity, and without a trace of it.
func background(v cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for mark := range v.Marks() {
		switch mark.(type) {
		case exact, written, wanting, within:
		default:
			marks[mark] = struct{}{}
		}
	}
	return marks
}

// sourcesOf returns the sources that went into a value, in the order of their names.
func sourcesOf(marks cty.ValueMarks) []source {
	var sources []source
	for _, d := range marked[derived](marks) {
		sources = append(sources, source(d))
	}
	slices.SortFunc(sources, func(a, b source) int { return strings.Compare(a.String(), b.String()) })
	return sources
}
