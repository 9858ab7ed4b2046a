package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// Scan puts cty marks on each value, which say where the value came from.
//
// The first two are the value's identity. Only an expression that passes a value on unchanged keeps
// them: var.n is sameAs the variable, while var.n + 1 is only derivedFrom it. See [derivedMarks].
type (
	// sameAs marks a value that is this source, unchanged. A known collection never has it; each of its elements does.
	sameAs source
	// literalAt marks a number that is written in the code. If it is the default of a module's
	// variable, then variable is that one's name, and at is the module's call.
	literalAt struct {
		at       place
		variable string
	}

	// derivedFrom marks a value that was computed from a source which is unknown, or might be a counter.
	derivedFrom source
	// collectionOf marks a known collection inside a root variable, so that a finding can name a key that it lacks.
	collectionOf source
	// dependsOn marks a value that this root variable influenced in any way.
	dependsOn string
	// unsetVariable marks a value that is unknown because this root variable has no value.
	unsetVariable string
	// hiddenVariable marks a value that is unknown because a run has a value that scan cannot see. It says which, and why.
	hiddenVariable string
	// fallbackFor marks a value that is used because this part of a root variable is missing or null.
	fallbackFor string
	// evaluatedAfter marks a value that Terraform evaluates only after this block.
	evaluatedAfter struct{ block *block }
	// encodedKey marks the encoding of an object that holds this resource's value under a name such as "signing_key".
	encodedKey struct{ of *instance }
	// mixture marks an unknown value that a function made of a collection's elements, so a part of it may come from any of them.
	mixture struct{}
	// endsWith marks an unknown text with its known end.
	endsWith string
	// computedBy names an operation that the value went through.
	computedBy string
	// notEvaluated names a function or a reference that scan does not implement, and that made the value unknown.
	notEvaluated string
	// sensitiveAt marks a value that a plan hides, with the place that made it sensitive.
	sensitiveAt struct{ at place }
	// ambiguous marks a value that might come from any of several sources, or from one that scan cannot see.
	ambiguous struct {
		why string
		unknownCause
	}
	// evalError marks the result of an expression that is an error, which try and can may catch.
	evalError struct {
		at      place
		summary string
	}
)

// marksOf returns the marks of one kind.
func marksOf[Mark any](marks cty.ValueMarks) []Mark {
	var found []Mark
	for mark := range marks {
		if m, ok := mark.(Mark); ok {
			found = append(found, m)
		}
	}
	return found
}

func hasMark[Mark any](marks cty.ValueMarks) bool { return len(marksOf[Mark](marks)) > 0 }

// sourceOf returns the source that the value is, unchanged.
func sourceOf(v cty.Value) (source, bool) {
	if found := marksOf[sameAs](v.Marks()); len(found) == 1 {
		return source(found[0]), true
	}
	return source{}, false
}

// derivedMarks returns the marks for something that is computed from these values.
func derivedMarks(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for _, v := range values {
		for _, part := range cty.DeepValues(v) {
			addDerivedMarks(marks, part)
		}
	}
	return marks
}

// addDerivedMarks adds the marks of a value, but not of its elements, with sameAs turned into derivedFrom.
func addDerivedMarks(marks cty.ValueMarks, v cty.Value) {
	// A known result such as that of [secret] != [] does not depend on the unknown values that went into it.
	certain := v.IsKnown() && v.Type().IsPrimitiveType()
	for mark := range v.Marks() {
		switch mark := mark.(type) {
		case ambiguous, unsetVariable, hiddenVariable, notEvaluated, mixture:
			if !certain {
				marks[mark] = struct{}{}
			}
		case derivedFrom:
			if !certain || mark.of == nil {
				marks[mark] = struct{}{}
			}
		case sameAs:
			// Only unknown values and whole numbers can be secrets or counters. A map of thousands of names would
			// otherwise leave a mark for each.
			if !v.IsKnown() || isWholeNumber(v) {
				marks[derivedFrom(mark)] = struct{}{}
			}
		case literalAt, fallbackFor, collectionOf, endsWith:
		default:
			marks[mark] = struct{}{}
		}
	}
}

// unmarkCollection takes a collection's own marks off, and returns those that its elements inherit.
func unmarkCollection(v cty.Value) (cty.Value, cty.ValueMarks) {
	marks := cty.ValueMarks{}
	addDerivedMarks(marks, v)
	v, _ = v.Unmark()
	return v, marks
}

// marksWithoutIdentity returns a value's own marks less its identity, which it does not turn into derivedFrom.
func marksWithoutIdentity(v cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for mark := range v.Marks() {
		switch mark.(type) {
		case sameAs, literalAt, fallbackFor, collectionOf, endsWith:
		default:
			marks[mark] = struct{}{}
		}
	}
	return marks
}

// blockMarks keeps the marks that say which blocks went into a value.
func blockMarks(marks cty.ValueMarks) cty.ValueMarks {
	kept := cty.ValueMarks{}
	for _, from := range marksOf[derivedFrom](marks) {
		if from.of != nil {
			kept[from] = struct{}{}
		}
	}
	for _, after := range marksOf[evaluatedAfter](marks) {
		kept[after] = struct{}{}
	}
	return kept
}

// sourcesOf returns the sources that went into a value, in the order of their names.
func sourcesOf(marks cty.ValueMarks) []source {
	var sources []source
	for _, d := range marksOf[derivedFrom](marks) {
		sources = append(sources, source(d))
	}
	slices.SortFunc(sources, func(a, b source) int { return strings.Compare(a.String(), b.String()) })
	return sources
}

// A source is where a value comes from: a part of a root variable, or of a resource or module.
type source struct {
	variable string
	of       *instance
	// path has the keys that lead to the part, each after a separator. It is a string so that a source can be a map's
	// key.
	path string
	// inList is set if a step of the path is a list's index, which a binding's key cannot name.
	inList bool
}

const separator = "\x00"

func (s source) step(key string, inList bool) source {
	s.path, s.inList = s.path+separator+key, s.inList || inList
	return s
}

func (s source) steps() []string { return strings.Split(s.path, separator)[1:] }

func (s source) counter() ref.Counter {
	if s.path == "" {
		return ref.Counter{Variable: s.variable}
	}
	return ref.Counter{Variable: s.variable, Key: s.steps()}
}

// contains reports whether a counter is this source, or a part of it.
func (s source) contains(counter source) bool {
	return s.of == nil && s.variable == counter.variable && strings.HasPrefix(counter.path+separator, s.path+separator)
}

// isInstance reports whether the source is a whole resource or module, and not one of its attributes.
func (s source) isInstance() bool { return s.of != nil && s.path == "" }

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
