//go:build full

package lab

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/sim"
)

// unmodelled are the members of a plan that the model leaves out on purpose.
var unmodelled = []string{"configuration", "planned_values", "prior_state", "relevant_attributes", "terraform_version", "timestamp"}

// secretNames are the attributes by which a client tells which secret a resource writes.
var secretNames = []string{"id", "name", "key_vault_id", "versionless_id", "resource_versionless_id"}

var (
	digest        = regexp.MustCompile(`^"[0-9a-f]{64}"$`)
	secretVersion = regexp.MustCompile(`/[0-9a-f]{32}"$`)
)

// A runView is what a client of the API can tell of a run, less what only one twin could have.
type runView struct {
	Status                                    sim.RunStatus
	PlanStatus                                tfe.PlanStatus
	HasChanges                                bool
	Additions, Changes, Destructions, Imports int
	Redacted, Full                            planView
}

type planView struct {
	Members        []string
	Head           planHead
	Changes, Drift []changeView
	// Providers are those whose schemas are served.
	Providers []string
}

// A planHead is compared as it is served.
type planHead struct {
	Format                       string `json:"format_version"`
	PlanFormat                   string `json:"plan_format_version"`
	ProviderFormat               string `json:"provider_format_version"`
	Applyable, Complete, Errored bool
	Variables                    map[string]struct{ Value text }
}

type changeView struct {
	// Members lists the JSON members of the entry and of its change. A member that holds attributes is listed by name only.
	Members map[string]text
	// Differing and Unknown are among all the attributes, and not only the watched ones.
	Differing, Unknown []string
	Watched            map[string]attributeView
}

type attributeView struct {
	Before, After                   text
	BeforeSensitive, AfterSensitive bool
	Schema                          attributeSchema
}

type attributeSchema struct {
	Computed, Optional, Sensitive bool
	WriteOnly                     bool `json:"write_only"`
}

// text is a JSON value as it is served, which keeps 2 from "2", and null from nothing.
type text string

func (x *text) UnmarshalJSON(data []byte) error {
	*x = text(data)
	return nil
}

type (
	members = map[string]text
	schemas map[string]struct {
		Resources map[string]struct {
			Block struct{ Attributes map[string]attributeSchema }
		} `json:"resource_schemas"`
	}
)

func decode[T any](t *testing.T, from text) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(cmp.Or(from, "null")), &value))
	return value
}

func (w *twins) view(t *testing.T, id string) runView {
	t.Helper()
	run, err := w.client.Runs.ReadWithOptions(t.Context(), id, &tfe.RunReadOptions{Include: []tfe.RunIncludeOpt{tfe.RunPlan}})
	must(t, err)
	p := run.Plan
	redacted := w.download(t, p, "json-output-redacted")
	return runView{
		Status: sim.RunStatus(run.Status), PlanStatus: p.Status, HasChanges: run.HasChanges,
		Additions: p.ResourceAdditions, Changes: p.ResourceChanges, Destructions: p.ResourceDestructions, Imports: p.ResourceImports,
		Redacted: w.viewPlan(t, redacted, redacted),
		Full:     w.viewPlan(t, w.download(t, p, "json-output"), w.download(t, p, "json-schema")),
	}
}

// download returns nothing for a plan that is not served.
func (w *twins) download(t *testing.T, plan *tfe.Plan, form string) text {
	t.Helper()
	req, err := w.client.NewRequest(http.MethodGet, "plans/"+plan.ID+"/"+form, nil)
	must(t, err)
	var body bytes.Buffer
	if err := req.Do(t.Context(), &body); !errors.Is(err, tfe.ErrResourceNotFound) {
		must(t, err)
	}
	return text(body.String())
}

func (w *twins) viewPlan(t *testing.T, plan, withSchemas text) planView {
	t.Helper()
	top, providers := decode[members](t, plan), decode[struct {
		Schemas schemas `json:"provider_schemas"`
	}](t, withSchemas).Schemas
	view := planView{
		Members:   slices.DeleteFunc(slices.Sorted(maps.Keys(top)), func(name string) bool { return slices.Contains(unmodelled, name) }),
		Head:      decode[planHead](t, plan),
		Providers: slices.Sorted(maps.Keys(providers)),
	}
	for _, entry := range decode[[]members](t, top["resource_changes"]) {
		view.Changes = append(view.Changes, w.viewChange(t, entry, providers))
	}
	for _, entry := range decode[[]members](t, top["resource_drift"]) {
		if !isNoise(t, entry) {
			view.Drift = append(view.Drift, w.viewChange(t, entry, providers))
		}
	}
	if view.Drift == nil && top["resource_drift"] != "[]" {
		view.Members = slices.DeleteFunc(view.Members, func(name string) bool { return name == "resource_drift" })
	}
	return view
}

func (w *twins) viewChange(t *testing.T, entry members, providers schemas) changeView {
	t.Helper()
	maps.Copy(entry, decode[members](t, entry["change"]))
	// Whether there are identities depends on the version of Terraform, and on the provider.
	maps.DeleteFunc(entry, func(name string, _ text) bool { return name == "change" || strings.HasSuffix(name, "_identity") })
	take := func(name string) members {
		value, ok := entry[name]
		if ok {
			entry[name] = "attributes"
		}
		if value == "null" || value == "false" {
			entry[name] = value
			return nil
		}
		return decode[members](t, value)
	}
	before, after, unknown := take("before"), take("after"), take("after_unknown")
	beforeSensitive, afterSensitive := take("before_sensitive"), take("after_sensitive")

	view := changeView{Members: entry, Watched: map[string]attributeView{}}
	// A resource that goes, or is replaced on request, loses whatever its provider has filled in. The model lacks all that.
	names := slices.Sorted(maps.Keys(before))
	if after == nil || entry["action_reason"] == `"replace_by_request"` {
		names = nil
	}
	for _, name := range names {
		if differ(before[name], after[name]) {
			view.Differing = append(view.Differing, name)
		}
		if unknown[name] == "true" {
			view.Unknown = append(view.Unknown, name)
		}
	}

	r := w.model.Resource(decode[string](t, entry["address"]))
	schema := providers[decode[string](t, entry["provider_name"])].Resources[decode[string](t, entry["type"])].Block.Attributes
	for _, name := range versionAttributes(r) {
		view.Watched[name] = attributeView{
			Before: mask(before[name]), After: mask(after[name]),
			BeforeSensitive: beforeSensitive[name] == "true", AfterSensitive: afterSensitive[name] == "true",
			Schema: schema[name],
		}
	}
	for _, name := range view.Unknown {
		view.Watched[name] = attributeView{After: after[name], Schema: schema[name]}
	}
	if r.Writes != "" {
		for _, name := range secretNames {
			view.Watched[name] = attributeView{After: mask(after[name])}
		}
	}
	return view
}

// differ overlooks a null that turns empty, as an unset list or map does when it is first refreshed.
func differ(before, after text) bool {
	return before != after && (before != "null" || after != "[]" && after != "{}")
}

func isNoise(t *testing.T, drift members) bool {
	t.Helper()
	change := decode[struct{ Before, After members }](t, drift["change"])
	return maps.EqualFunc(change.Before, change.After, func(before, after text) bool { return !differ(before, after) })
}

// versionAttributes names a resource's version attribute, and its write-only partner if it has one.
func versionAttributes(r sim.Resource) []string {
	switch {
	case r.Attribute != "":
		return []string{r.Attribute}
	case r.Writes != "":
		return []string{"value_wo_version", "value_wo"}
	}
	return []string{"password_wo_version", "password_wo"}
}

// mask hides what is random.
func mask(value text) text {
	return text(digest.ReplaceAllString(secretVersion.ReplaceAllString(string(value), `/VERSION"`), "a digest"))
}
