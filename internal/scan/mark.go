package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/wobump/wobump/internal/rotation"
)

// A source is where a value comes from: a part of a root variable, or of a resource or module.
type source struct {
	variable string
	of       *instance
	// path leads to the part. Each step starts with the separator, which keeps a source comparable.
	path string
	// listed is set if a step is a list's index. A binding cannot name one.
	listed bool
}

const separator = "\x00"

func (s source) step(key string, listed bool) source {
	s.path, s.listed = s.path+separator+key, s.listed || listed
	return s
}

func (s source) steps() []string { return strings.Split(s.path, separator)[1:] }

func (s source) counter() rotation.Counter {
	if s.path == "" {
		return rotation.Counter{Variable: s.variable}
	}
	return rotation.Counter{Variable: s.variable, Key: s.steps()}
}

// is reports whether the source is this attribute of a resource of this type.
func (s source) is(resourceType, attribute string) bool {
	return s.of != nil && s.of.resourceType() == resourceType && s.path == separator+attribute
}

// String spells the source as a reference.
func (s source) String() string {
	text := "var." + s.variable
	if s.of != nil {
		text = s.of.address
	}
	for _, key := range s.steps() {
		if hclsyntax.ValidIdentifier(key) {
			text += "." + key
		} else {
			text += instanceKey(cty.StringVal(key))
		}
	}
	return text
}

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
	for mark := range v.Marks() {
		switch mark := mark.(type) {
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

// settle mends what cty does with a set, which takes over its elements' marks: after that, nothing
// says which element had which.
func settle(v cty.Value) cty.Value {
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() && !part.IsNull() && part.Type().IsSetType() {
			bare, _ := part.Unmark()
			marks := cty.ValueMarks{undecided{why: "it passes through a set"}: {}}
			addDerived(marks, cty.DynamicVal.WithSameMarks(part))
			return bare.WithMarks(marks), nil
		}
		return part, nil
	})
	return v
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

// as converts a known value that is not null, and drops its marks.
func as(v cty.Value, wanted cty.Type) (cty.Value, bool) {
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return cty.NilVal, false
	}
	v, err := convert.Convert(v, wanted)
	return v, err == nil
}

func textOf(v cty.Value) (string, bool) {
	if v, ok := as(v, cty.String); ok {
		return v.AsString(), true
	}
	return "", false
}

func isWhole(v cty.Value) bool {
	v, ok := as(v, cty.Number)
	return ok && v.AsBigFloat().IsInt() && v.AsBigFloat().Sign() >= 0
}
