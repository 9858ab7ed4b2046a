package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var (
	errPlanFailed   = errors.New("the plan was made to fail")
	errApplyFailed  = errors.New("the provider failed")
	errMoveExcluded = errors.New("moved resource instances excluded by targeting")
)

// model plans and applies a workspace's resources in place of Terraform.
type model struct {
	world     *World
	resources []*Resource
	sends     []Send
	planned   []change // by the one run that is under way

	failingPlans int
	applyFailure ApplyFailure
}

// ApplyFailure says how applies go wrong.
type ApplyFailure struct {
	Times int
	// Addresses are the resources that fail; empty for all. The others apply.
	Addresses []string
	// SaveVersion has the failing resources keep the new number in state although
	// they sent nothing, so that the next plan shows no change.
	SaveVersion bool
}

// FailPlans makes the next n plans error.
func (ws *Workspace) FailPlans(n int) {
	defer ws.world.enter()()
	ws.model().failingPlans = n
}

// FailApplies makes the next applies error.
func (ws *Workspace) FailApplies(f ApplyFailure) {
	defer ws.world.enter()()
	f.Addresses = slices.Clone(f.Addresses)
	ws.model().applyFailure = f
}

func (ws *Workspace) model() *model { return ws.worker.(*model) }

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

func (m *model) plan(r *run) {
	r.after(cmp.Or(r.ws.settings.PlanDuration, m.world.opts.PlanDuration), func() { r.planned(m.makePlan(r)) })
}

func (m *model) apply(r *run) {
	r.after(cmp.Or(r.ws.settings.ApplyDuration, m.world.opts.ApplyDuration), func() {
		var failure *ApplyFailure
		if m.applyFailure.Times > 0 {
			m.applyFailure.Times--
			failure = &m.applyFailure
		}
		r.applied(m.carryOut(r.id, failure))
	})
}

// cancel stops an apply at the worst moment: with the numbers saved and nothing sent.
func (m *model) cancel(r *run) {
	if r.status == RunApplying {
		r.err = m.carryOut(r.id, &ApplyFailure{SaveVersion: true})
	}
	r.finish(RunCanceled)
}

func (m *model) makePlan(r *run) (*savedPlan, error) {
	if m.failingPlans > 0 {
		m.failingPlans--
		return nil, errPlanFailed
	}
	m.planned = nil
	given := inputs(r.variables)
	for _, resource := range m.resources {
		targeted := within(resource.Address, r.Targets)
		if resource.MovedFrom != "" && (!targeted || !within(resource.MovedFrom, r.Targets)) {
			return nil, fmt.Errorf("%s: %w", resource.Address, errMoveExcluded)
		}
		if !targeted {
			continue
		}
		c, err := m.planResource(resource, given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", resource.Address, err)
		}
		m.planned = append(m.planned, c)
	}
	return newSavedPlan(planJSON(m.planned, given, r.Targets), schemasJSON(m.planned), r.redaction())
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

// carryOut applies the plan. Given a failure, it does only what that leaves room for.
func (m *model) carryOut(runID string, failure *ApplyFailure) error {
	password := m.world.plant("secret")
	for _, c := range m.planned {
		if failure != nil && within(c.Address, failure.Addresses) {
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
