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
	r := reader{attributes: attributes}
	p := r.plan(src)
	switch {
	case r.err != nil:
		return nil, r.err
	case !p.agreesWith(src.Counts):
		return nil, ErrCounts
	}
	return p, nil
}

// A reader reads one plan. After its first error, what it returns is not to be used.
type reader struct {
	attributes []string
	schemas    schemaCache
	// entries and named count up to maxEntries and maxNamed.
	entries, named int
	scratch        []byte
	err            error
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// keep counts one more entry, and reports whether to go on.
func (r *reader) keep() bool {
	if r.entries++; r.entries > maxEntries {
		r.fail(errTooMany)
	}
	return r.err == nil
}

// expect passes on a value that is null or of a kind.
func (r *reader) expect(v value, ofKind func(value) bool) value {
	if !v.isNull() && !ofKind(v) {
		r.fail(ErrNotUnderstood)
	}
	return v
}

// name passes on a string that is short enough to keep.
func (r *reader) name(v value) value {
	if len(r.expect(v, value.isText)) > maxAddress {
		r.fail(errTooLong)
		return nil
	}
	return v
}

// text is [value.text] for addresses, which all have escapes if their instances have keys.
func (r *reader) text(v value) string {
	r.scratch = slices.Grow(r.scratch, len(v))
	return string(v.unescape(r.scratch))
}

// document is the only way from bytes to a value, whose methods rely on valid JSON.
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
		switch string(key.word()) {
		case "format_version", "plan_format_version":
			understood = understood || bytes.HasPrefix(member.word(), []byte("1."))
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
		if !r.keep() {
			break
		}
		addresses = append(addresses, r.text(r.name(subject(entry).member("address"))))
	}
	return addresses
}

// A resource is one entry of resource_changes.
type resource struct {
	address, previousAddress, mode, kind, provider, actions, importing value
	sides
}

func (r *reader) resource(entry value) (res resource) {
	var change value
	for key, member := range entry.members {
		switch string(key.word()) {
		case "address":
			res.address = r.name(member)
		case "previous_address":
			res.previousAddress = r.name(member)
		case "mode":
			res.mode = r.name(member)
		case "type":
			res.kind = r.name(member)
		case "provider_name":
			res.provider = r.name(member)
		case "change":
			change = member
		}
	}
	for key, member := range change.members {
		switch string(key.word()) {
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
	if mode := string(res.mode.word()); mode == "data" || mode == "ephemeral" {
		return nil
	}
	if !res.address.says() {
		r.fail(ErrNotUnderstood)
		return nil
	}
	action, imported := r.action(res.actions), !res.importing.isNull()
	moved := res.previousAddress.says() && !same(res.previousAddress, res.address)
	if action == noOp && !moved && !imported || !r.keep() {
		return nil
	}
	c := &change{address: r.text(res.address), action: action, moved: moved, imported: imported}
	c.masked = maskKeys(c.address)
	if action != create && action != update && action != replace {
		return c
	}
	if string(res.kind.word()) == keyVaultSecretType {
		c.secret = secretWritten(res.after)
	}
	var steps [maxDepth]step
	d := differ{reader: r, change: c}
	d.compare(steps[:0], res.sides, r.resourceSchema(res.provider, res.kind))
	if d.digest {
		r.fail(fmt.Errorf("%w (%s)", ErrDigest, c.address))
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
		actions = append(actions, action(r.name(item).text()))
	}
	switch {
	case len(actions) == 1:
		return actions[0]
	case slices.Equal(actions, []action{destroy, create}), slices.Equal(actions, []action{create, destroy}):
		return replace
	case slices.Contains(actions, create):
		// Such as create-then-forget: it sends the value, and no list allows it.
		return create
	}
	r.fail(ErrNotUnderstood)
	return noOp
}
