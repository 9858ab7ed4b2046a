package terraform

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// A Redaction turns the full form of a plan into the one that HCP Terraform serves to those who are
// no admins. That form is not documented; this follows what Terraform's own renderer expects.
type Redaction struct {
	// Salt keeps digests from being compared across plans. Within one, equal values have equal digests.
	Salt string
	// Nulls gives a digest even to a sensitive value that is null. What the service does is not known.
	Nulls bool
	// Constant gives all values one digest, as a workspace that holds its own key may.
	Constant bool
}

// An object is a JSON object whose members are passed on as they are, unless they are redacted.
type object = map[string]json.RawMessage

type planChanges struct {
	Changes  []object          `json:"resource_changes,omitempty"`
	Drift    []object          `json:"resource_drift,omitempty"`
	Outputs  map[string]object `json:"output_changes,omitempty"`
	Relevant json.RawMessage   `json:"relevant_attributes,omitempty"`
	Deferred json.RawMessage   `json:"deferred_changes,omitempty"`
	Invoked  json.RawMessage   `json:"action_invocations,omitempty"`
}

// Apply redacts a plan, and joins it with its providers' schemas.
func (r Redaction) Apply(plan, schemas []byte) ([]byte, error) {
	var full struct {
		Format  string `json:"format_version"`
		Errored bool   `json:"errored"`
		planChanges
	}
	if err := json.Unmarshal(plan, &full); err != nil {
		return nil, fmt.Errorf("reading the plan: %w", err)
	}
	if full.Errored {
		return []byte("{}"), nil
	}
	var providers struct {
		Format  string          `json:"format_version"`
		Schemas json.RawMessage `json:"provider_schemas"`
	}
	if err := json.Unmarshal(schemas, &providers); err != nil {
		return nil, fmt.Errorf("reading the schemas: %w", err)
	}
	for _, list := range [][]object{full.Changes, full.Drift} {
		for _, resource := range list {
			change := members(resource["change"])
			r.redact(change)
			resource["change"] = encode(change)
		}
	}
	for _, change := range full.Outputs {
		r.redact(change)
	}
	return json.Marshal(struct {
		Format string `json:"plan_format_version"`
		planChanges
		ProviderFormat string          `json:"provider_format_version"`
		Schemas        json.RawMessage `json:"provider_schemas"`
	}{full.Format, full.planChanges, providers.Format, providers.Schemas})
}

func (r Redaction) redact(change object) {
	for _, side := range []string{"before", "after"} {
		if value, ok := change[side]; ok {
			change[side] = r.hide(value, change[side+"_sensitive"])
		}
	}
}

// hide replaces each sensitive part of a value with a digest. mark is true, or has the value's shape with true at
// those parts.
func (r Redaction) hide(value, mark json.RawMessage) json.RawMessage {
	if string(mark) == "true" && (r.Nulls || string(value) != "null") {
		if r.Constant {
			value = json.RawMessage("null")
		}
		sum := sha256.Sum256(append([]byte(r.Salt), encode(value)...))
		return encode(hex.EncodeToString(sum[:]))
	}
	if fields, marks := members(value), members(mark); fields != nil && marks != nil {
		for name := range fields {
			fields[name] = r.hide(fields[name], marks[name])
		}
		return encode(fields)
	}
	if list, marks := items(value), items(mark); list != nil && marks != nil {
		for i := range min(len(list), len(marks)) {
			list[i] = r.hide(list[i], marks[i])
		}
		return encode(list)
	}
	return value
}

// members returns nil for what is no object.
func members(value json.RawMessage) (fields object) {
	_ = json.Unmarshal(value, &fields)
	return fields
}

// items returns nil for what is no list.
func items(value json.RawMessage) (list []json.RawMessage) {
	_ = json.Unmarshal(value, &list)
	return list
}

// encode cannot fail, since all of these have been decoded from JSON.
func encode[T string | json.RawMessage | []json.RawMessage | object](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
