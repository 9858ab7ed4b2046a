package scan

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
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
