package plan

import (
	"encoding/json"
	"slices"
)

// providerSchemas stay undecoded until a type is needed: azurerm alone has over a thousand.
type providerSchemas map[string]struct {
	Resources map[string]json.RawMessage `json:"resource_schemas"`
}

// A schema describes a resource, a block or an attribute. Nil is a value that no schema
// describes, and for which nothing is excused.
type schema struct {
	Computed  bool `json:"computed"`
	Optional  bool `json:"optional"`
	WriteOnly bool `json:"write_only"`

	Attributes  map[string]*schema `json:"attributes"`
	BlockTypes  map[string]*schema `json:"block_types"`
	NestingMode string             `json:"nesting_mode"`
	Block       *schema            `json:"block"`
	NestedType  *schema            `json:"nested_type"`
}

func (s *schema) writeOnly() bool { return s != nil && s.WriteOnly }

// computedOnly reports whether only the provider can set the value. An unknown value that is
// also optional may be new input from the configuration.
func (s *schema) computedOnly() bool { return s != nil && s.Computed && !s.Optional }

func (s *schema) child(next step) *schema {
	switch {
	case s == nil:
		return nil
	case s.computedOnly():
		return s
	case s.NestedType != nil:
		return s.NestedType.child(next)
	case s.NestingMode == "list" || s.NestingMode == "set" || s.NestingMode == "map":
		return &schema{Attributes: s.Attributes, Block: s.Block}
	case s.Block != nil:
		return s.Block.child(next)
	case s.Attributes[next.name] != nil:
		return s.Attributes[next.name]
	}
	return s.BlockTypes[next.name]
}

// holdsVersion reports whether a version attribute lies anywhere inside the value at a path.
func (s *schema) holdsVersion(at path, attributes []string) bool {
	if s == nil {
		return false
	}
	for _, members := range []map[string]*schema{s.Attributes, s.BlockTypes} {
		for name, member := range members {
			inside := append(slices.Clip(at), step{name: name, index: -1})
			if inside.isVersion(attributes...) || member.holdsVersion(inside, attributes) {
				return true
			}
		}
	}
	return s.Block.holdsVersion(at, attributes) || s.NestedType.holdsVersion(at, attributes)
}

type schemaCache struct {
	providers providerSchemas
	decoded   map[[2]string]*schema
}

func newSchemaCache(providers providerSchemas) *schemaCache {
	return &schemaCache{providers: providers, decoded: map[[2]string]*schema{}}
}

func (c *schemaCache) resource(provider, resourceType string) *schema {
	key := [2]string{provider, resourceType}
	s, ok := c.decoded[key]
	if !ok {
		if json.Unmarshal(c.providers[provider].Resources[resourceType], &s) != nil {
			s = nil
		}
		c.decoded[key] = s
	}
	return s
}
