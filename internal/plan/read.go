package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Read reduces a plan to what the guard needs. attributes are the version attributes that
// bindings name. Any error means that the plan is unreadable.
func Read(src Source, attributes []string) (*Plan, error) {
	switch {
	case src.TooLarge || len(src.JSON) > MaxSize || len(src.Schemas) > MaxSize:
		return nil, ErrTooLarge
	case len(src.JSON) == 0:
		return nil, ErrAbsent
	}
	r := reader{attributes: attributes, ownKey: src.OwnKey}
	p := r.plan(src)
	switch {
	case r.err != nil:
		return nil, r.err
	case !p.agreesWith(src.Counts):
		return nil, ErrCounts
	}
	return p, nil
}

// A reader reads one plan. Once err is set, the results of its methods mean nothing.
type reader struct {
	attributes []string
	ownKey     bool
	schemas    schemaCache
	// entries and named count up to maxEntries and maxNamed.
	entries, named int
	scratch        []byte
	err            error
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// countEntry counts one more entry towards maxEntries, and reports whether reading may go on.
func (r *reader) countEntry() bool {
	if r.entries++; r.entries > maxEntries {
		r.fail(errTooMany)
	}
	return r.err == nil
}

// expect returns v, and fails the reader unless v is null or of the expected kind.
func (r *reader) expect(v value, ofKind func(value) bool) value {
	if !v.isNull() && !ofKind(v) {
		r.fail(ErrNotUnderstood)
	}
	return v
}

// shortString returns v, and fails the reader unless v is null or a string within maxAddress.
func (r *reader) shortString(v value) value {
	if len(r.expect(v, value.isText)) > maxAddress {
		r.fail(errTooLong)
		return nil
	}
	return v
}

// text is [value.text] with a reused buffer. It is for addresses, since each one with an instance key has escaped
// quotes.
func (r *reader) text(v value) string {
	r.scratch = slices.Grow(r.scratch, len(v))
	return string(v.unescape(r.scratch))
}

// document validates JSON and returns it as a value. Every value must come from here, because its methods assume valid
// JSON.
func (r *reader) document(text []byte) value {
	if !json.Valid(text) || !utf8.Valid(text) {
		r.fail(ErrNotUnderstood)
		return nil
	}
	return r.expect(bytes.TrimSpace(text), value.isObject)
}

func (r *reader) plan(src Source) *Plan {
	var understood bool
	var changes, deferred, invoked, schemas value
	for key, member := range r.document(src.JSON).members {
		switch string(key.textBytes()) {
		case "format_version", "plan_format_version":
			understood = understood || bytes.HasPrefix(member.textBytes(), []byte("1."))
		case "errored":
			r.expect(member, value.isFalse)
		case "resource_changes":
			changes = r.expect(member, value.isList)
		case "deferred_changes":
			deferred = r.expect(member, value.isList)
		case "action_invocations":
			invoked = r.expect(member, value.isList)
		case "provider_schemas":
			schemas = member
		}
	}
	if !understood {
		r.fail(ErrNotUnderstood)
	}
	if len(src.Schemas) > 0 {
		schemas = r.document(src.Schemas).member("provider_schemas")
	}
	r.schemas = newSchemaCache(r.expect(schemas, value.isObject))

	p := &Plan{
		invoked:  r.addresses(invoked, func(entry value) value { return entry }),
		deferred: r.addresses(deferred, func(entry value) value { return entry.member("resource_change") }),
	}
	for entry := range changes.items {
		if r.err != nil {
			break
		}
		if c := r.change(r.resource(entry)); c != nil {
			p.changes = append(p.changes, c)
		}
	}
	return p
}

// addresses returns the address of each entry's subject.
func (r *reader) addresses(entries value, subject func(entry value) value) (addresses []string) {
	for entry := range entries.items {
		if !r.countEntry() {
			break
		}
		addresses = append(addresses, r.text(r.shortString(subject(entry).member("address"))))
	}
	return addresses
}

// A resource is one entry of resource_changes.
type resource struct {
	address, previousAddress, mode, kind, provider, actions, importing value
	valueChange
}

func (r *reader) resource(entry value) (res resource) {
	var change value
	for key, member := range entry.members {
		switch string(key.textBytes()) {
		case "address":
			res.address = r.shortString(member)
		case "previous_address":
			res.previousAddress = r.shortString(member)
		case "mode":
			res.mode = r.shortString(member)
		case "type":
			res.kind = r.shortString(member)
		case "provider_name":
			res.provider = r.shortString(member)
		case "change":
			change = member
		}
	}
	for key, member := range change.members {
		switch string(key.textBytes()) {
		case "actions":
			res.actions = member
		case "importing":
			res.importing = r.expect(member, value.isObject)
		case "before":
			res.before = member
		case "after":
			res.after = member
		case "after_unknown":
			res.unknown = member
		case "before_sensitive":
			res.beforeSensitive = member
		case "after_sensitive":
			res.afterSensitive = member
		}
	}
	return res
}

// change returns nil for a resource that is not managed, or to which nothing happens.
func (r *reader) change(res resource) *change {
	if mode := string(res.mode.textBytes()); mode == "data" || mode == "ephemeral" {
		return nil
	}
	if !res.address.isNonEmptyText() {
		r.fail(ErrNotUnderstood)
		return nil
	}
	action, imported := r.action(res.actions), !res.importing.isNull()
	moved := res.previousAddress.isNonEmptyText() && !same(res.previousAddress, res.address)
	unchanged := action == noOp && !moved && !imported
	if unchanged || !r.countEntry() {
		return nil
	}
	c := &change{address: r.text(res.address), action: action, imported: imported}
	c.masked = maskKeys(c.address)
	if moved {
		c.movedFrom = r.text(res.previousAddress)
	}
	if action != create && action != update && action != replace {
		return c
	}
	if string(res.kind.textBytes()) == keyVaultSecretType {
		c.secret = secretWritten(res.after)
	}
	res.opaque = r.ownKey && action == update
	var steps [maxDepth]step
	d := differ{reader: r, change: c}
	d.compare(steps[:0], res.valueChange, r.resourceSchema(res.provider, res.kind))
	if d.hidesVersion {
		r.fail(fmt.Errorf("%w (%s)", ErrDigest, c.address))
	}
	if action == replace {
		whole := differ{reader: r, change: &change{action: create}}
		whole.compare(steps[:0], valueChange{after: res.after, afterSensitive: res.afterSensitive}, r.resourceSchema(res.provider, res.kind))
		c.versionsAfter = whole.change.versions
	}
	return c
}

// action reduces a resource's actions, of which Terraform lists one or two.
func (r *reader) action(list value) action {
	const most = 4
	actions := make([]action, 0, most)
	for item := range list.items {
		if len(actions) == most {
			r.fail(ErrNotUnderstood)
			break
		}
		actions = append(actions, action(r.shortString(item).text()))
	}
	switch {
	case len(actions) == 1:
		return actions[0]
	case slices.Equal(actions, []action{destroy, create}), slices.Equal(actions, []action{create, destroy}):
		return replace
	case slices.Contains(actions, create):
		// Create-then-forget, for example, sends the value as a create does, and no binding can allow it.
		return create
	}
	r.fail(ErrNotUnderstood)
	return noOp
}
