package plan

import (
	"bytes"
	"slices"

	"github.com/buger/jsonparser"
)

// sides are one value before and after, with the marks that Terraform lays over it. A mark is
// true, or has the value's shape with true at some leaves.
type sides struct {
	before, after, unknown, beforeSensitive, afterSensitive value
}

// A differ sorts what differs in one resource into version attributes and everything else.
// The paths that it passes down share their steps, so none may be kept.
type differ struct {
	reader *reader
	change *change
	// found counts the differences, named or not.
	found int
	// hidden is set inside a sensitive value, and shownSteps is then the length of its path.
	hidden     bool
	shownSteps int
	// digest is set if a version attribute may change behind one.
	digest bool
}

func (d *differ) compare(at path, s sides, schema schema) {
	sensitive := s.beforeSensitive.isTrue() || s.afterSensitive.isTrue()
	switch {
	case schema.writeOnly || s.unchanged():
	case s.unknown.isTrue():
		if !schema.computedOnly {
			d.differ(at)
		}
	case len(at) == maxDepth || !s.nested():
		d.compareLeaf(at, s, sensitive, schema)
	case sensitive && !d.hidden:
		d.compareSensitive(at, s, schema)
	default:
		d.compareChildren(at, s, schema)
	}
}

func (d *differ) compareLeaf(at path, s sides, sensitive bool, schema schema) {
	attributes := d.reader.attributes
	isVersion := at.isVersion(attributes)
	if isVersion {
		from, fromOK := number(s.before)
		if to, toOK := number(s.after); fromOK && toOK {
			d.noteVersion(at, from, to)
			return
		}
	}
	d.digest = d.digest || sensitive && (isVersion || at.leadsTo(attributes) || schema.holdsVersion)
	d.differ(at)
}

// compareSensitive looks inside a sensitive value, which a full plan shows in clear. Its keys are
// as secret as its values, so a difference is reported for the whole.
func (d *differ) compareSensitive(at path, s sides, schema schema) {
	found := d.found
	d.hidden, d.shownSteps = true, len(at)
	d.compareChildren(at, s, schema)
	d.hidden = false
	if d.found > found {
		d.differ(at)
	}
}

func (d *differ) compareChildren(at path, s sides, schema schema) {
	// A block that comes or goes is a change even if all that it holds is null or excused.
	reshaped, noted := s.before.isNull() != s.after.isNull(), d.noted()
	for next, child := range s.items {
		if !reshaped && (len(child.before) == 0) != (len(child.after) == 0) {
			// What was noted in the items that both lists have does not explain the others.
			reshaped, noted = true, d.noted()
		}
		d.compare(append(at, next), child, schema.child(next))
	}
	for next, child := range s.changedMembers {
		d.compare(append(at, next), child, schema.child(next))
	}
	if reshaped && noted == d.noted() {
		d.differ(at)
	}
}

func (d *differ) noted() int { return d.found + len(d.change.versions) }

func (d *differ) differ(at path) {
	d.found++
	switch c := d.change; {
	case c.action != update || d.hidden:
		// Any other action is reported by its name alone.
	case c.secret != "" && at.isSecretDate():
		c.dates = append(c.dates, at.leaf())
	case len(c.differences) == 0 || d.reader.named < maxNamed:
		d.reader.named++
		c.differences = append(c.differences, at.shown())
	}
}

func (d *differ) noteVersion(at path, from, to int64) {
	if !d.reader.keep() {
		return
	}
	v := &version{from: from, to: to, leaf: at.leaf(), conventional: at.isVersion(nil), topLevel: len(at) == 1}
	if i := slices.IndexFunc(d.reader.attributes, at.is); i >= 0 {
		v.full = d.reader.attributes[i]
	}
	if d.hidden {
		at = at[:d.shownSteps]
	}
	v.shown = at.shown()
	d.change.versions = append(d.change.versions, v)
}

func (s sides) unchanged() bool { return same(s.before, s.after) && !s.unknown.holdsTrue() }

// nested reports whether the two sides can be compared part by part.
func (s sides) nested() bool {
	switch {
	case s.before.isNull():
		return s.after.isList() || s.after.isObject()
	case s.after.isNull():
		return s.before.isList() || s.before.isObject()
	}
	return s.before.isList() && s.after.isList() || s.before.isObject() && s.after.isObject()
}

// items yields the sides of each place in those sides that are lists.
func (s sides) items(yield func(step, sides) bool) {
	before, after, unknown := s.before.inside('['), s.after.inside('['), s.unknown.inside('[')
	beforeSensitive, afterSensitive := s.beforeSensitive.inside('['), s.afterSensitive.inside('[')
	for i := 0; len(before)+len(after)+len(unknown) > 0; i++ {
		if !yield(step{index: i}, sides{before.next(), after.next(), unknown.next(), beforeSensitive.next(), afterSensitive.next()}) {
			return
		}
	}
}

// changedMembers yields, by name, the sides of what may differ in those sides that are objects.
func (s sides) changedMembers(yield func(step, sides) bool) {
	before, after, unknown := s.before.index(), s.after.index(), s.unknown.index()
	beforeSensitive, afterSensitive := s.beforeSensitive.index(), s.afterSensitive.index()
	keyed := [3]*index{&before, &after, &unknown}
	for key := firstKey(&keyed); len(key) > 0; key = firstKey(&keyed) {
		child := sides{before.take(key), after.take(key), unknown.take(key), beforeSensitive.take(key), afterSensitive.take(key)}
		if !child.unchanged() && !yield(step{name: key.text(), index: -1}, child) {
			return
		}
	}
}

// number reads a version, which providers type as a number or as a string. Null and "" are 0.
// Unlike strconv, the parser makes no copy of what it refuses, which may be millions of values.
func number(v value) (int64, bool) {
	text := bytes.Trim(v, `"`)
	if v.isNull() || len(text) == 0 {
		return 0, true
	}
	n, err := jsonparser.ParseInt(text)
	return n, err == nil
}
