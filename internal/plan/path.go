package plan

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A path leads from a resource to one of its values. It is never turned into a string whole, because one long key may
// be a part of millions of paths.
type path []step

// A step is a name in an object, or else an index in a list.
type step struct {
	name  string
	index int // -1 for a name
}

// appendTo appends the path to text, and stops once that is longer than limit.
func (p path) appendTo(text []byte, limit int) []byte {
	for i, s := range p {
		if len(text) > limit {
			break
		}
		if s.index >= 0 {
			text = append(strconv.AppendInt(append(text, '['), int64(s.index), 10), ']')
			continue
		}
		if i > 0 {
			text = append(text, '.')
		}
		text = append(text, s.name[:min(len(s.name), limit+1-len(text))]...)
	}
	return text
}

// shown spells the path for a message, and cuts it off at maxShown.
func (p path) shown() string {
	text := p.appendTo(make([]byte, 0, 2*maxShown), maxShown)
	if len(text) <= maxShown {
		return string(text)
	}
	end := maxShown
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return string(text[:end]) + "..."
}

// cutFrom returns the rest of an attribute's full name, if that begins with this path.
func (p path) cutFrom(attribute string) (rest string, ok bool) {
	text := p.appendTo(make([]byte, 0, 2*maxShown), len(attribute))
	if len(text) > len(attribute) || attribute[:len(text)] != string(text) {
		return "", false
	}
	return attribute[len(text):], true
}

// is reports whether attribute is this path's full name.
func (p path) is(attribute string) bool {
	rest, ok := p.cutFrom(attribute)
	return ok && rest == ""
}

// leaf is the path's last name, and "" if it ends in an index.
func (p path) leaf() string { return p[len(p)-1].name }

// isVersion reports whether the path is a version attribute: by convention, or because it is one
// of the attributes that bindings name, by its last name or in full.
func (p path) isVersion(attributes []string) bool {
	if len(p) == 0 {
		return false
	}
	leaf := p.leaf()
	conventional := strings.HasSuffix(leaf, "_wo_version") || strings.HasSuffix(leaf, "_wo_revision") || p[0].name == "sensitive_body_version"
	return conventional || slices.ContainsFunc(attributes, func(a string) bool { return a != "" && (a == leaf || p.is(a)) })
}

// leadsTo reports whether an attribute that a binding names in full lies inside the value at the path.
func (p path) leadsTo(attributes []string) bool {
	return slices.ContainsFunc(attributes, func(a string) bool {
		rest, ok := p.cutFrom(a)
		return ok && rest != "" && (len(p) == 0 || rest[0] == '.' || rest[0] == '[')
	})
}
