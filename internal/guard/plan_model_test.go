package guard_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/plan"
)

// A part is an attribute or a block of a resource, with its schema and what happens to it.
type part struct {
	name string
	// flags are the members of an attribute's schema.
	flags string
	// before and after are a leaf's values as JSON.
	before, after      string
	unknown, sensitive bool

	// nesting is a block's nesting mode, and empty for a leaf. Its one element has the parts.
	nesting string
	// nestedType makes the block an attribute with a nested type, and twin gives a list an unchanged element first.
	nestedType, twin bool
	parts            []*part
}

const (
	optional         = `"optional": true`
	required         = `"required": true`
	computed         = `"computed": true`
	optionalComputed = optional + "," + computed
	writeOnly        = optional + `, "write_only": true`
)

// A side is one of the views that a plan gives of a part.
type side int

const (
	before side = iota
	after
	unknownMarks
	sensitiveMarks
)

// A style is how a plan is written.
type style struct {
	Redacted, Reversed, Counted bool
}

// json is empty where a plan leaves the part out.
func (p *part) json(s side, st style) string {
	var text string
	switch {
	case p.unknown && s == unknownMarks, p.sensitive && s == sensitiveMarks:
		return "true"
	case p.unknown && s == after:
		return ""
	case p.nesting != "":
		text = p.elements(s, st)
	case s == before:
		text = p.before
	case s == after:
		text = p.after
	}
	if p.sensitive && st.Redacted && s != unknownMarks {
		return fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(cmp.Or(p.elementsInOrder(s), text))))
	}
	return text
}

// elementsInOrder gives equal blocks equal digests, however the plan orders their members.
func (p *part) elementsInOrder(s side) string {
	if p.nesting == "" {
		return ""
	}
	return p.elements(s, style{})
}

func (p *part) elements(s side, st style) string {
	element := p.element(s, st)
	switch {
	case p.nesting == "single":
		return element
	case p.nesting == "map":
		return `{"key.0": ` + element + `}`
	case p.twin && s == unknownMarks:
		return "[{}, " + element + "]"
	case p.twin && s == after:
		return "[" + p.element(before, st) + ", " + element + "]"
	case p.twin:
		return "[" + element + ", " + element + "]"
	}
	return "[" + element + "]"
}

func (p *part) element(s side, st style) string {
	var members []string
	for _, inner := range p.parts {
		if text := inner.json(s, st); text != "" {
			members = append(members, fmt.Sprintf("%q: %s", inner.name, text))
		}
	}
	if st.Reversed && s == after {
		slices.Reverse(members)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// schema returns the members of a block's or a nested type's schema.
func (p *part) schema(attributesOnly bool) string {
	var attributes, blocks []string
	for _, inner := range p.parts {
		switch {
		case inner.nesting == "":
			attributes = append(attributes, fmt.Sprintf(`%q: {%s}`, inner.name, inner.flags))
		case inner.nestedType || attributesOnly:
			attributes = append(attributes, fmt.Sprintf(`%q: {%s, "nested_type": {"nesting_mode": %q, %s}}`, inner.name, optional, inner.nesting, inner.schema(true)))
		default:
			blocks = append(blocks, fmt.Sprintf(`%q: {"nesting_mode": %q, "block": {%s}}`, inner.name, inner.nesting, inner.schema(false)))
		}
	}
	return `"attributes": {` + strings.Join(attributes, ",") + `}, "block_types": {` + strings.Join(blocks, ",") + `}`
}

// blocks returns the part and the blocks inside it, but for those that a digest would cover.
func (p *part) blocks(st style) []*part {
	if p.nesting == "" || p.sensitive && st.Redacted {
		return nil
	}
	all := []*part{p}
	for _, inner := range p.parts {
		all = append(all, inner.blocks(st)...)
	}
	return all
}

// A resource is one entry of resource_changes, and has a type of its own.
type resource struct {
	address, movedFrom string
	actions            string // separated by commas
	data, imported     bool
	body               *part
}

func (r *resource) json(kind string, st style) string {
	mode, importing, was, will := "managed", "", r.body.json(before, st), r.body.json(after, st)
	if r.data {
		mode = "data"
	}
	if r.imported {
		importing = `"importing": {"id": "planted"},`
	}
	switch r.actions {
	case "create", "read":
		was = "null"
	case "delete", "forget":
		will = "null"
	}
	return fmt.Sprintf(`{"address": %q, "previous_address": %q, "mode": %q, "type": %q, "provider_name": "test", "change": {"actions": ["%s"], %s
		"before": %s, "after": %s, "after_unknown": %s, "before_sensitive": %[10]s, "after_sensitive": %[10]s}}`,
		r.address, r.movedFrom, mode, kind, strings.ReplaceAll(r.actions, ",", `","`), importing,
		was, will, r.body.json(unknownMarks, st), r.body.json(sensitiveMarks, st))
}

// A proposal is all that a run would do.
type proposal struct {
	style
	resources, drift, deferred []*resource
	invoked                    []string
}

func (p *proposal) source() plan.Source {
	var changes, types, drift, deferred, invoked []string
	for i, r := range p.resources {
		kind := fmt.Sprint("type_", i)
		changes, types = append(changes, r.json(kind, p.style)), append(types, fmt.Sprintf(`%q: {"block": {%s}}`, kind, r.body.schema(false)))
	}
	for _, r := range p.drift {
		drift = append(drift, r.json("other", p.style))
	}
	for _, r := range p.deferred {
		deferred = append(deferred, `{"resource_change": `+r.json("other", p.style)+`}`)
	}
	for _, address := range p.invoked {
		invoked = append(invoked, fmt.Sprintf(`{"address": %q}`, address))
	}
	list := func(items []string) string { return strings.Join(items, ",\n") }
	body := fmt.Sprintf(`"resource_changes": [%s], "resource_drift": [%s], "deferred_changes": [%s], "action_invocations": [%s],
		"output_changes": {"o": {"actions": ["update"], "before": 1, "after": "planted"}}`, list(changes), list(drift), list(deferred), list(invoked))
	schemas := `"provider_schemas": {"test": {"resource_schemas": {` + list(types) + `}}}`
	if p.Redacted {
		return plan.Source{JSON: []byte(`{"plan_format_version": "1.2", ` + body + `, ` + schemas + `}`), Counts: p.counts()}
	}
	return plan.Source{JSON: []byte(`{"format_version": "1.2", ` + body + `}`), Schemas: []byte(`{` + schemas + `}`), Counts: p.counts()}
}

// counts agree with the plan, so that no hold is owed to them.
func (p *proposal) counts() plan.Counts {
	if !p.Counted {
		return plan.Counts{}
	}
	var add, change, destroy, imported int
	for _, r := range p.resources {
		add += strings.Count(r.actions, "create")
		change += strings.Count(r.actions, "update")
		destroy += strings.Count(r.actions, "delete")
		if r.imported {
			imported++
		}
	}
	return plan.Counts{Add: &add, Change: &change, Destroy: &destroy, Import: &imported, Invoke: new(len(p.invoked))}
}
