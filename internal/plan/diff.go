package plan

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxDepth is the deepest nesting inside a resource that is compared. A change below it shows as
// a difference at that depth.
const maxDepth = 32

// sides are one value before and after, with the marks that Terraform lays over it. A mark is
// true, or has the value's shape with true at some leaves.
type sides struct {
	Before          json.RawMessage `json:"before"`
	After           json.RawMessage `json:"after"`
	Unknown         json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
}

// A differ sorts what differs in one resource into version attributes and everything else.
type differ struct {
	attributes  []string
	versions    []version
	differences []string
}

func (d *differ) compare(at path, s sides, schema *schema) error {
	switch {
	case schema.writeOnly():
		return nil
	case isTrue(s.Unknown):
		if !schema.computedOnly() {
			d.differ(at)
		}
		return nil
	case same(s.Before, s.After) && !bytes.Contains(s.Unknown, []byte("true")):
		return nil
	}
	sensitive := isTrue(s.BeforeSensitive) || isTrue(s.AfterSensitive)
	if len(at) < maxDepth && s.nested() {
		if sensitive {
			return d.compareSensitive(at, s, schema)
		}
		return d.compareChildren(at, s, schema)
	}
	isVersion := at.isVersion(d.attributes...)
	from, fromOK := number(s.Before)
	to, toOK := number(s.After)
	switch {
	case isVersion && fromOK && toOK:
		d.versions = append(d.versions, version{path: at, from: from, to: to})
	case sensitive && (isVersion || at.leadsTo(d.attributes) || schema.holdsVersion(at, d.attributes)):
		return ErrDigest
	default:
		d.differ(at)
	}
	return nil
}

func (d *differ) compareChildren(at path, s sides, schema *schema) error {
	before, after, unknown := children(s.Before), children(s.After), children(s.Unknown)
	beforeSensitive, afterSensitive := children(s.BeforeSensitive), children(s.AfterSensitive)
	steps := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)), slices.Collect(maps.Keys(unknown)))
	slices.SortFunc(steps, step.compare)
	found := len(d.differences) + len(d.versions)
	for _, next := range slices.Compact(steps) {
		child := sides{before[next], after[next], unknown[next], beforeSensitive[next], afterSensitive[next]}
		if err := d.compare(append(slices.Clip(at), next), child, schema.child(next)); err != nil {
			return err
		}
	}
	// A block that comes or goes is a change even if all that it holds is null or excused.
	reshaped := isNull(s.Before) != isNull(s.After) || isList(s.Before) && len(before) != len(after)
	if reshaped && found == len(d.differences)+len(d.versions) {
		d.differ(at)
	}
	return nil
}

// compareSensitive looks inside a sensitive value, which a full plan shows in clear. Its keys are
// as secret as its values, so a difference is reported for the whole.
func (d *differ) compareSensitive(at path, s sides, schema *schema) error {
	inner := differ{attributes: d.attributes}
	if err := inner.compareChildren(at, s, schema); err != nil {
		return err
	}
	for _, v := range inner.versions {
		v.path[len(at)].hidden = true
		d.versions = append(d.versions, v)
	}
	if len(inner.differences) > 0 {
		d.differ(at)
	}
	return nil
}

func (d *differ) differ(at path) { d.differences = append(d.differences, at.String()) }

// nested reports whether the two sides can be compared part by part.
func (s sides) nested() bool {
	switch {
	case isNull(s.Before):
		return isList(s.After) || isObject(s.After)
	case isNull(s.After):
		return isList(s.Before) || isObject(s.Before)
	}
	return isList(s.Before) && isList(s.After) || isObject(s.Before) && isObject(s.After)
}

// children splits an object or a list. The document has been parsed once, so this cannot fail.
func children(value json.RawMessage) map[step]json.RawMessage {
	parts := map[step]json.RawMessage{}
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case isObject(value) && json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			parts[step{name: name, index: -1}] = field
		}
	case isList(value) && json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			parts[step{index: i}] = item
		}
	}
	return parts
}

// number reads a version, which providers type as a number or as a string. Null and "" are 0.
func number(value json.RawMessage) (int64, bool) {
	text := strings.Trim(string(value), `"`)
	if isNull(value) || text == "" {
		return 0, true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func same(a, b json.RawMessage) bool  { return bytes.Equal(a, b) || isNull(a) && isNull(b) }
func isTrue(v json.RawMessage) bool   { return string(v) == "true" }
func isNull(v json.RawMessage) bool   { return len(v) == 0 || string(v) == "null" }
func isList(v json.RawMessage) bool   { return len(v) > 0 && v[0] == '[' }
func isObject(v json.RawMessage) bool { return len(v) > 0 && v[0] == '{' }
