// Package plan reads a Terraform plan and says what it does besides delivering a rotation.
//
// [Read] reduces plan JSON, redacted or full, to a [Plan] that holds addresses, attribute paths
// and the numbers in version attributes, and no other value. [Plan.Inspect] then compares it with
// the bumps that the run carries. Nothing here does I/O, and no error quotes a plan.
package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSize is the size of the largest plan that is read, in bytes.
const MaxSize = 64 << 20

// The ways in which a plan can be unreadable. Each completes the sentence "The plan ...".
var (
	ErrAbsent        = errors.New("was not served")
	ErrTooLarge      = errors.New("is larger than 64 MiB")
	ErrNotUnderstood = errors.New("is not in a form that wobump understands")
	ErrCounts        = errors.New("disagrees with the run's own counts of changes")
	ErrDigest        = errors.New("hides a changed version attribute, because it is sensitive")
)

// A Source is a plan as HCP Terraform serves it.
type Source struct {
	// JSON is empty if no plan was served. It may be cut off one byte past MaxSize.
	JSON []byte
	// Schemas accompany a full plan. A redacted plan holds its own.
	Schemas []byte
	Counts  Counts
}

// Counts are the run's own totals, which its plan must agree with. Nil is a total not reported.
type Counts struct {
	Add, Change, Destroy, Import, Invoke *int
}

// A Plan is what a run would do.
type Plan struct {
	changes []change
	// others are no resource changes, and no list allows them.
	others []Unrelated
}

// A change is what happens to one managed resource instance.
type change struct {
	address         string
	action          action
	moved, imported bool
	// secret is set for a Key Vault secret: "vault/name", or as much of it as the plan shows.
	secret      string
	versions    []version
	differences []string
}

// A version is a version attribute that changes to a known number. Null counts as 0.
type version struct {
	path     path
	from, to int64
}

type action string

const (
	noOp    action = "no-op"
	create  action = "create"
	update  action = "update"
	replace action = "replace"
	destroy action = "delete"
)

type document struct {
	FormatVersion     string             `json:"format_version"`
	PlanFormatVersion string             `json:"plan_format_version"`
	Errored           bool               `json:"errored"`
	ResourceChanges   []resourceChange   `json:"resource_changes"`
	DeferredChanges   []deferredChange   `json:"deferred_changes"`
	ActionInvocations []actionInvocation `json:"action_invocations"`
	ProviderSchemas   providerSchemas    `json:"provider_schemas"`
}

type deferredChange struct {
	Resource resourceChange `json:"resource_change"`
}

type actionInvocation struct {
	Address string `json:"address"`
}

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	ProviderName    string `json:"provider_name"`
	Change          struct {
		Actions   []action  `json:"actions"`
		Importing *struct{} `json:"importing"`
		sides
	} `json:"change"`
}

// Read reduces a plan to what the guard needs. attributes are the version attributes that
// bindings name. Any error means that the plan is unreadable.
func Read(src Source, attributes []string) (*Plan, error) {
	doc, err := decode(src)
	if err != nil {
		return nil, err
	}
	p, schemas := &Plan{}, newSchemaCache(doc.ProviderSchemas)
	for _, rc := range doc.ResourceChanges {
		if rc.Mode == "data" || rc.Mode == "ephemeral" {
			continue
		}
		c, err := readChange(rc, schemas, attributes)
		if err != nil {
			return nil, err
		}
		if c.action != noOp || c.moved || c.imported {
			p.changes = append(p.changes, c)
		}
	}
	for _, invoked := range doc.ActionInvocations {
		p.others = append(p.others, Unrelated{Address: invoked.Address, Details: []string{"invoked"}})
	}
	for _, deferred := range doc.DeferredChanges {
		p.others = append(p.others, Unrelated{Address: deferred.Resource.Address, Details: []string{"deferred"}})
	}
	if !p.agreesWith(src.Counts, len(doc.ActionInvocations)) {
		return nil, ErrCounts
	}
	return p, nil
}

func decode(src Source) (*document, error) {
	switch {
	case len(src.JSON) == 0:
		return nil, ErrAbsent
	case len(src.JSON) > MaxSize || len(src.Schemas) > MaxSize:
		return nil, ErrTooLarge
	}
	// The decoder's errors can quote the plan, so they are dropped.
	var doc document
	if json.Unmarshal(src.JSON, &doc) != nil || doc.Errored {
		return nil, ErrNotUnderstood
	}
	if !strings.HasPrefix(doc.FormatVersion, "1.") && !strings.HasPrefix(doc.PlanFormatVersion, "1.") {
		return nil, ErrNotUnderstood
	}
	if len(src.Schemas) > 0 {
		var separate document
		if json.Unmarshal(src.Schemas, &separate) != nil {
			return nil, ErrNotUnderstood
		}
		doc.ProviderSchemas = separate.ProviderSchemas
	}
	return &doc, nil
}

func readChange(rc resourceChange, schemas *schemaCache, attributes []string) (change, error) {
	c := change{
		address:  rc.Address,
		moved:    rc.PreviousAddress != "" && rc.PreviousAddress != rc.Address,
		imported: rc.Change.Importing != nil,
	}
	switch actions := rc.Change.Actions; {
	case rc.Address == "" || len(actions) == 0:
		return c, ErrNotUnderstood
	case len(actions) == 1:
		c.action = actions[0]
	case slices.Equal(actions, []action{destroy, create}), slices.Equal(actions, []action{create, destroy}):
		c.action = replace
	case slices.Contains(actions, create):
		// Such as create-then-forget: it sends the value, and no list allows it.
		c.action = create
	default:
		return c, ErrNotUnderstood
	}
	if c.action != create && c.action != update && c.action != replace {
		return c, nil
	}
	if rc.Type == keyVaultSecretType {
		c.secret = secretWritten(rc.Change.sides)
	}
	d := differ{attributes: attributes}
	if err := d.compare(nil, rc.Change.sides, schemas.resource(rc.ProviderName, rc.Type)); err != nil {
		return c, fmt.Errorf("%w (%s)", err, rc.Address)
	}
	c.versions, c.differences = d.versions, d.differences
	return c, nil
}

func (p *Plan) agreesWith(counts Counts, invoked int) bool {
	actions, imported := map[action]int{}, 0
	for _, c := range p.changes {
		actions[c.action]++
		if c.imported {
			imported++
		}
	}
	agrees := func(reported *int, found int) bool { return reported == nil || *reported == found }
	return agrees(counts.Add, actions[create]+actions[replace]) &&
		agrees(counts.Change, actions[update]) &&
		agrees(counts.Destroy, actions[destroy]+actions[replace]) &&
		agrees(counts.Import, imported) &&
		agrees(counts.Invoke, invoked)
}
