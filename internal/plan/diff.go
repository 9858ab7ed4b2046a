package plan

import (
	"bytes"
	"slices"

	"github.com/buger/jsonparser"
)

// A valueChange is one value before and after, with Terraform's masks of what is unknown and what is sensitive. A mask
// is true, or has the value's shape with true at some leaves.
type valueChange struct {
	before, after, unknown, beforeSensitive, afterSensitive value
	// opaque is set if a sensitive value may have changed although both sides look the same.
	opaque bool
}

// A differ sorts what differs in one resource into version attributes and everything else. The paths that it passes
// down share one array, so copy a path before keeping it.
type differ struct {
	reader *reader
	change *change
	// found counts the differences, including those that are not listed by path.
	found int
	// insideSensitive is set while the parts of a sensitive value are compared. shownSteps is then the length of that
	// value's path.
	insideSensitive bool
	shownSteps      int
	// hidesVersion is set if a redacted plan has replaced a value that may hold a version attribute with its digest.
	hidesVersion bool
}

func (d *differ) compare(at path, s valueChange, schema schema) {
	sensitive := s.beforeSensitive.isTrue() || s.afterSensitive.isTrue()
	switch {
	case schema.writeOnly || s.unchanged():
	case s.unknown.isTrue():
		if !schema.computedOnly {
			d.noteDifference(at)
		}
	case sensitive && s.opaque:
		d.change.mayHideChange = d.change.mayHideChange || same(s.before, s.after)
		d.compareLeaf(at, s, sensitive, schema)
	case len(at) == maxDepth || !s.nested():
		d.compareLeaf(at, s, sensitive, schema)
	case sensitive && !d.insideSensitive:
		d.compareSensitive(at, s, schema)
	default:
		d.compareChildren(at, s, schema)
	}
}

func (d *differ) compareLeaf(at path, s valueChange, sensitive bool, schema schema) {
	attributes := d.reader.attributes
	isVersion := at.isVersion(attributes)
	if isVersion {
		from, fromOK := parseVersion(s.before)
		if to, toOK := parseVersion(s.after); fromOK && toOK {
			d.noteVersion(at, from, to)
			return
		}
	}
	if sensitive && (isVersion || at.leadsTo(attributes) || schema.holdsVersion) {
		d.hidesVersion = true
	}
	d.noteDifference(at)
}

// compareSensitive looks inside a sensitive value, which a full plan shows in clear. Its keys are
// as secret as its values, so a difference is reported for the whole.
func (d *differ) compareSensitive(at path, s valueChange, schema schema) {
	found := d.found
	d.insideSensitive, d.shownSteps = true, len(at)
	d.compareChildren(at, s, schema)
	d.insideSensitive = false
	if d.found > found {
		d.noteDifference(at)
	}
}

func (d *differ) compareChildren(at path, s valueChange, schema schema) {
	// Adding or removing a block is a change, even if every attribute in it is null, computed or write-only.
	reshaped, noted := s.before.isNull() != s.after.isNull(), d.notedCount()
	for next, child := range s.items {
		if !reshaped && (len(child.before) == 0) != (len(child.after) == 0) {
			// One list is longer. Differences found in the items that both have must not hide that.
			reshaped, noted = true, d.notedCount()
		}
		d.compare(append(at, next), child, schema.child(next))
	}
	for next, child := range s.changedMembers {
		// A provider may plan an argument as unknown whenever its write-only twin takes its place.
		if schema.child(next).plainTwin && child.unknown.isTrue() && s.usesTwinOf(next.name) {
			continue
		}
		d.compare(append(at, next), child, schema.child(next))
	}
	if reshaped && noted == d.notedCount() {
		d.noteDifference(at)
	}
}

func (d *differ) notedCount() int { return d.found + len(d.change.versions) }

func (d *differ) noteDifference(at path) {
	d.found++
	switch c := d.change; {
	case c.action != update || d.insideSensitive:
		// Any other action is reported by its name alone.
	case c.secret != "" && at.isSecretDate():
		c.dates = append(c.dates, at.leaf())
	case len(c.differences) == 0 || d.reader.named < maxNamed:
		d.reader.named++
		c.differences = append(c.differences, at.shown())
	}
}

func (d *differ) noteVersion(at path, from, to int64) {
	if !d.reader.countEntry() {
		return
	}
	v := &version{from: from, to: to, leaf: at.leaf(), conventional: at.isVersion(nil), topLevel: len(at) == 1}
	if i := slices.IndexFunc(d.reader.attributes, at.is); i >= 0 {
		v.full = d.reader.attributes[i]
	}
	if d.insideSensitive {
		at = at[:d.shownSteps]
	}
	v.shown = at.shown()
	d.change.versions = append(d.change.versions, v)
}

func (s valueChange) unchanged() bool {
	mayHideChange := s.opaque && !s.after.isNull() && (s.beforeSensitive.holdsTrue() || s.afterSensitive.holdsTrue())
	return same(s.before, s.after) && !s.unknown.holdsTrue() && !mayHideChange
}

// usesTwinOf reports whether an object has a version for the write-only twin of one of its members.
func (s valueChange) usesTwinOf(name string) bool {
	return !s.after.member(name+"_wo_version").isNull() || !s.after.member(name+"_wo_revision").isNull()
}

// nested reports whether the two sides can be compared part by part.
func (s valueChange) nested() bool {
	switch {
	case s.before.isNull():
		return s.after.isList() || s.after.isObject()
	case s.after.isNull():
		return s.before.isList() || s.before.isObject()
	}
	return s.before.isList() && s.after.isList() || s.before.isObject() && s.after.isObject()
}

// items yields the change of each item, if the value is a list.
func (s valueChange) items(yield func(step, valueChange) bool) {
	before, after, unknown := s.before.inside('['), s.after.inside('['), s.unknown.inside('[')
	beforeSensitive, afterSensitive := s.beforeSensitive.inside('['), s.afterSensitive.inside('[')
	for i := 0; len(before)+len(after)+len(unknown) > 0; i++ {
		if !yield(step{index: i}, valueChange{before.next(), after.next(), unknown.next(), beforeSensitive.next(), afterSensitive.next(), s.opaque}) {
			return
		}
	}
}

// changedMembers yields the change of each member that may differ, in order of name, if the value is an object.
func (s valueChange) changedMembers(yield func(step, valueChange) bool) {
	before, after, unknown := s.before.index(), s.after.index(), s.unknown.index()
	beforeSensitive, afterSensitive := s.beforeSensitive.index(), s.afterSensitive.index()
	keyed := [3]*objectIndex{&before, &after, &unknown}
	for key := smallestKey(&keyed); len(key) > 0; key = smallestKey(&keyed) {
		child := valueChange{before.take(key), after.take(key), unknown.take(key), beforeSensitive.take(key), afterSensitive.take(key), s.opaque}
		if !child.unchanged() && !yield(step{name: key.text(), index: -1}, child) {
			return
		}
	}
}

// parseVersion reads a version, which providers type as a number or as a string. Null and "" are 0. It avoids strconv,
// whose errors copy the text, because a plan may hold millions of values that are no number.
func parseVersion(v value) (int64, bool) {
	text := bytes.Trim(v, `"`)
	if v.isNull() || len(text) == 0 {
		return 0, true
	}
	n, err := jsonparser.ParseInt(text)
	return n, err == nil
}
