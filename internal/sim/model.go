package sim

import (
	"errors"
	"fmt"
	"strings"
)

var errApplyFailed = errors.New("the provider failed")

// model plans and applies a workspace's resources in place of Terraform.
type model struct {
	world     *World
	resources []*Resource
	sends     []Send
}

// change is what a plan has in store for one resource.
type change struct {
	Resource           // as it was when planned
	state    *Resource // where an apply records the outcome
	to       int64
}

func (c change) bumped() bool   { return c.to != c.Version }
func (c change) replaced() bool { return c.bumped() && c.Replace }
func (c change) updated() bool  { return !c.replaced() && (c.bumped() || c.Drift != "") }

func (m *model) add(r Resource) {
	parseAddress(r.Address) // A bad one should panic now, not in some later plan.
	m.resources = append(m.resources, new(r.clone()))
}

func (m *model) resource(address string) *Resource {
	r := find(m.resources, func(r *Resource) bool { return r.Address == address })
	if r == nil {
		panic(fmt.Sprintf("sim: there is no resource %s", address))
	}
	return r
}

func (m *model) plan(req planRequest) (*savedPlan, error) {
	var changes []change
	plan := &savedPlan{}
	for _, r := range m.resources {
		if !r.within(req.targets) {
			continue
		}
		c, err := m.planResource(r, req.inputs)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Address, err)
		}
		changes = append(changes, c)
		switch {
		case c.replaced():
			plan.additions++
			plan.destructions++
		case c.updated():
			plan.changes++
		case c.MovedFrom == "":
			continue
		}
		plan.changed = append(plan.changed, c.Address)
	}
	plan.redacted = redactedPlanJSON(changes, digester{salt: req.runID, nulls: req.digestNulls})
	plan.full = fullPlanJSON(changes, req)
	plan.schemas = schemasJSON(changes)
	plan.apply = func(failure *ApplyFailure) error { return m.apply(req.runID, changes, failure) }
	return plan, nil
}

func (m *model) planResource(r *Resource, inputs map[string]Variable) (change, error) {
	c := change{Resource: r.clone(), state: r, to: r.Version}
	if r.Secret != "" {
		if _, err := m.world.currentVersion(r.Secret); err != nil {
			return change{}, err
		}
	}
	input, ok := inputs[r.Variable]
	if !ok {
		return c, nil
	}
	c.Sensitive = c.Sensitive || input.Sensitive
	var err error
	c.to, err = input.counter(r.Key)
	return c, err
}

func (m *model) apply(runID string, changes []change, failure *ApplyFailure) error {
	password := m.world.plant("secret")
	for _, c := range changes {
		if failure != nil && c.within(failure.Addresses) {
			if failure.SaveVersion {
				c.state.Version = c.to
			}
			continue
		}
		if c.bumped() {
			if err := m.send(runID, c, password); err != nil {
				return fmt.Errorf("%s: %w", c.Address, err)
			}
		}
		c.record()
	}
	if failure != nil {
		return errApplyFailed
	}
	return nil
}

// send reads the secret anew, so a version written since the plan is the one that lands.
func (m *model) send(runID string, c change, password string) error {
	send := Send{Address: c.Address, RunID: runID, Time: m.world.now, Version: c.to, Value: password}
	if c.Secret != "" {
		current, err := m.world.currentVersion(c.Secret)
		if err != nil {
			return err
		}
		send.SecretVersion, send.Value = current.ID, current.Value
	}
	if vault, name, ok := strings.Cut(c.Writes, "/"); ok {
		m.world.vault(vault).write(name, send.Value, VersionSpec{})
	}
	m.sends = append(m.sends, send)
	return nil
}

// record saves c in state. Drift or a move that came after the plan stays.
func (c change) record() {
	c.state.Version = c.to
	if c.Drift != "" {
		c.state.Drift = ""
	}
	if c.MovedFrom != "" {
		c.state.MovedFrom = ""
	}
}
