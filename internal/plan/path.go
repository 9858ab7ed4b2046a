package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A path leads from a resource to one of its values.
type path []step

// A step is a name in an object, or else an index in a list.
type step struct {
	name  string
	index int // -1 for a name
	// hidden marks the first step inside a sensitive value. The path is shown only up to it.
	hidden bool
}

func (s step) compare(other step) int {
	return cmp.Or(cmp.Compare(s.index, other.index), cmp.Compare(s.name, other.name))
}

// String spells the path in full, to compare it. What may be shown is [path.shown].
func (p path) String() string {
	var text strings.Builder
	for i, s := range p {
		switch {
		case s.index >= 0:
			text.WriteString("[" + strconv.Itoa(s.index) + "]")
		case i > 0:
			text.WriteString("." + s.name)
		default:
			text.WriteString(s.name)
		}
	}
	return text.String()
}

// shown spells the path up to the first sensitive value on it.
func (p path) shown() string {
	if i := slices.IndexFunc(p, func(s step) bool { return s.hidden }); i >= 0 {
		return p[:i].String()
	}
	return p.String()
}

// isVersion reports whether the path is a version attribute: by convention, or because it is one
// of the attributes that bindings name, by its last name or in full.
func (p path) isVersion(attributes ...string) bool {
	if len(p) == 0 {
		return false
	}
	leaf := p[len(p)-1].name
	return strings.HasSuffix(leaf, "_wo_version") || strings.HasSuffix(leaf, "_wo_revision") ||
		p[0].name == "sensitive_body_version" ||
		slices.ContainsFunc(attributes, func(a string) bool { return a != "" && (a == leaf || a == p.String()) })
}

// leadsTo reports whether an attribute that a binding names in full lies inside the value at the path.
func (p path) leadsTo(attributes []string) bool {
	return slices.ContainsFunc(attributes, func(a string) bool {
		rest, ok := strings.CutPrefix(a, p.String())
		return ok && strings.IndexAny(rest, ".[") == 0
	})
}
