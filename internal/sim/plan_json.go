package sim

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Every resource has these two, in its "note" and its [SensitiveAttribute].
const (
	plantedPlanValue      = "planted-plan-value"
	plantedSensitiveValue = "planted-sensitive-value"
)

const null = "null"

// attributes are one side of a change; their types differ by resource.
type attributes map[string]json.RawMessage

type resourceChange struct {
	Address         string          `json:"address"`
	PreviousAddress string          `json:"previous_address,omitempty"`
	ModuleAddress   string          `json:"module_address,omitempty"`
	Mode            string          `json:"mode"`
	Type            string          `json:"type"`
	Name            string          `json:"name"`
	Index           json.RawMessage `json:"index,omitempty"`
	ProviderName    string          `json:"provider_name"`
	Change          changeBody      `json:"change"`
	ActionReason    string          `json:"action_reason,omitempty"`
}

type changeBody struct {
	Actions         []string        `json:"actions"`
	Before          attributes      `json:"before"`
	After           attributes      `json:"after"`
	AfterUnknown    map[string]bool `json:"after_unknown"`
	BeforeSensitive marks           `json:"before_sensitive"`
	AfterSensitive  marks           `json:"after_sensitive"`
	ReplacePaths    [][]string      `json:"replace_paths,omitempty"`
}

// marks say which attributes are sensitive. The side of a change on which there is no resource has false.
type marks map[string]bool

func (m marks) MarshalJSON() ([]byte, error) {
	if m == nil {
		return []byte("false"), nil
	}
	return json.Marshal(map[string]bool(m))
}

type planChanges struct {
	Changes []resourceChange `json:"resource_changes,omitempty"`
	Drift   []resourceChange `json:"resource_drift,omitempty"`
}

// planJSON is the full form of a plan. It leaves out what wobump must not rely on: configuration, planned_values,
// prior_state, relevant_attributes, terraform_version and timestamp.
func planJSON(r *run, inputs map[string]cty.Value) []byte {
	type input struct {
		Value ctyjson.SimpleJSONValue `json:"value"`
	}
	variables := map[string]input{}
	for name, value := range inputs {
		variables[name] = input{ctyjson.SimpleJSONValue{Value: value}}
	}
	changes, outputs := renderChanges(r.changes), map[string]*outputChange{}
	acts := slices.ContainsFunc(r.changes, func(c change) bool { return c.acts() || c.MovedFrom != "" })
	if r.RefreshOnly {
		changes.Changes, acts = nil, changes.Drift != nil
	}
	if r.output != nil {
		outputs["upload"] = r.output
	}
	return encode(struct {
		Format    string           `json:"format_version"`
		Variables map[string]input `json:"variables,omitempty"`
		planChanges
		Outputs   map[string]*outputChange `json:"output_changes,omitempty"`
		Applyable bool                     `json:"applyable"`
		Complete  bool                     `json:"complete"`
		Errored   bool                     `json:"errored"`
	}{
		Format: "1.2", Variables: variables, planChanges: changes, Outputs: outputs, Complete: len(r.Targets) == 0,
		Applyable: acts || r.output != nil,
	})
}

// renderChanges reports only real drift. Terraform also reports null turning into [] for a new resource, which is left
// out.
func renderChanges(changes []change) (rendered planChanges) {
	byAddress := func(a, b change) int { return parseAddress(a.Address).compare(parseAddress(b.Address)) }
	for _, c := range slices.SortedFunc(slices.Values(changes), byAddress) {
		rendered.Changes = append(rendered.Changes, c.render())
		if c.Drift != "" && !c.Absent {
			// Drift is the same difference the other way round: from state to reality.
			drift := change{Resource: c.Resource, to: c.version()}
			drift.Unknown = ""
			rc := drift.render()
			rc.Change.Before, rc.Change.After = rc.Change.After, rc.Change.Before
			rendered.Drift = append(rendered.Drift, rc)
		}
	}
	return rendered
}

func (c change) render() resourceChange {
	a := parseAddress(c.Address)
	rc := resourceChange{
		Address: c.Address, PreviousAddress: c.MovedFrom, ModuleAddress: a.module,
		Mode: "managed", Type: a.kind, Name: a.name, Index: a.key, ProviderName: a.provider(),
		Change: changeBody{
			Actions:         []string{"no-op"},
			Before:          c.attributes(c.version()),
			After:           c.attributes(c.to),
			AfterUnknown:    map[string]bool{},
			BeforeSensitive: c.sensitiveMarks(),
			AfterSensitive:  c.sensitiveMarks(),
		},
	}
	body := &rc.Change
	switch {
	case c.deleted:
		body.Actions, body.After, body.AfterSensitive = []string{"delete"}, nil, nil
		return rc
	case c.Absent:
		body.Actions, body.Before, body.BeforeSensitive = []string{"create"}, nil, nil
		body.AfterUnknown["id"] = true
	case c.forced:
		body.Actions, rc.ActionReason = []string{"delete", "create"}, "replace_by_request"
		body.AfterUnknown["id"] = true
	case c.bumped() && c.Replace:
		body.Actions, body.ReplacePaths = []string{"delete", "create"}, [][]string{{c.attribute()}}
		body.AfterUnknown["id"] = true
		rc.ActionReason = "replace_because_cannot_update"
	case c.acts():
		body.Actions = []string{"update"}
	default:
		return rc
	}
	if c.Drift != "" && !c.Absent {
		body.Before[c.Drift] = encode(plantedPlanValue + "-drifted")
	}
	if c.Writes != "" && body.AfterUnknown["id"] {
		// A new secret's addresses are computed.
		body.AfterUnknown["versionless_id"], body.AfterUnknown["resource_versionless_id"] = true, true
	}
	if c.Unknown != "" {
		body.AfterUnknown[c.Unknown] = true
	}
	maps.DeleteFunc(body.After, func(name string, _ json.RawMessage) bool { return body.AfterUnknown[name] })
	return rc
}

// attributes returns the resource as configured, at the given version.
func (r Resource) attributes(v version) attributes {
	attrs := attributes{
		"id":               encode(r.Address),
		"name":             encode(parseAddress(r.Address).name),
		"note":             encode(plantedPlanValue),
		SensitiveAttribute: encode(plantedSensitiveValue),
	}
	if r.NoSensitiveValue {
		attrs[SensitiveAttribute] = json.RawMessage(null)
	}
	for _, name := range []string{r.Drift, r.Unknown} {
		if name != "" {
			attrs[name] = encode(plantedPlanValue)
		}
	}
	if vault, name, ok := strings.Cut(r.Writes, "/"); ok {
		// The provider plans the id, which names a version, as unchanged although the apply changes it.
		attrs["id"] = encode(versionURL(vault, name, strings.Repeat("0", 32)))
		attrs["name"] = encode(name)
		attrs["key_vault_id"] = encode(vaultResourceID(vault))
		attrs["versionless_id"] = encode(vaultURL(vault) + "/secrets/" + name)
		attrs["resource_versionless_id"] = encode(vaultResourceID(vault) + "/secrets/" + name)
	}
	if name, ok := r.writeOnly(); ok {
		attrs[name] = json.RawMessage(null)
	}
	switch {
	case !v.set:
		attrs[r.attribute()] = json.RawMessage(null)
	case r.String:
		attrs[r.attribute()] = encode(strconv.FormatInt(v.number, 10))
	default:
		attrs[r.attribute()] = encode(v.number)
	}
	return attrs
}

func (r Resource) sensitiveMarks() marks {
	marks := marks{}
	for name, schema := range r.schema() {
		if schema.Sensitive {
			marks[name] = true
		}
	}
	if r.Sensitive {
		marks[r.attribute()] = true
	}
	return marks
}
