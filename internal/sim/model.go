package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
)

var (
	errPlanFailed   = errors.New("the plan was made to fail")
	errApplyFailed  = errors.New("the provider failed")
	errMoveExcluded = errors.New("moved resource instances excluded by targeting")
	errNullVersion  = errors.New("a write-only attribute needs its version")
	errLoginFailed  = errors.New("the provider logs in with a password that has not been sent")
)

// model plans and applies a workspace's resources in place of Terraform.
type model struct {
	world     *World
	resources []*Resource
	sends     []Send
	defaults  map[string]string
	output    int // in state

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

// A change is what a plan will do to one resource.
type change struct {
	Resource           // as it was when planned
	state    *Resource // where an apply records the outcome
	to       version
	forced   bool // the run asks for its replacement
	deleted  bool
}

// An outputChange is what a plan will do to the only output, which each upload changes.
type outputChange struct {
	Actions []string `json:"actions"`
	Before  int      `json:"before"`
	After   int      `json:"after"`
}

func (c change) bumped() bool { return c.to != c.version() }
func (c change) sends() bool  { return !c.deleted && (c.Absent || c.forced || c.bumped()) }
func (c change) acts() bool   { return c.deleted || c.sends() || c.Drift != "" }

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
	r.after(cmp.Or(r.ws.settings.PlanDuration, m.world.opts.PlanDuration), func() {
		plan, err := m.makePlan(r)
		r.planLog = r.ws.modelLog(err)
		r.planned(plan, err)
	})
}

func (m *model) apply(r *run) {
	r.after(cmp.Or(r.ws.settings.ApplyDuration, m.world.opts.ApplyDuration), func() {
		var failure *ApplyFailure
		if m.applyFailure.Times > 0 {
			m.applyFailure.Times--
			failure = &m.applyFailure
		}
		err := m.applyChanges(r, failure)
		r.applyLog = r.ws.modelLog(err)
		r.applied(err)
	})
}

// cancel stops an apply at the worst moment: with the numbers saved and nothing sent.
func (m *model) cancel(r *run) {
	if r.status == RunApplying {
		r.err = m.applyChanges(r, &ApplyFailure{SaveVersion: true})
	}
	r.finish(RunCanceled)
}

func (m *model) makePlan(r *run) (*savedPlan, error) {
	if m.failingPlans > 0 {
		m.failingPlans--
		return nil, errPlanFailed
	}
	values, err := inputs(r.variables, m.defaults, m.resources)
	if err != nil {
		return nil, err
	}
	resources, err := m.targeted(r.Targets)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources {
		c, err := m.planResource(resource, values)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", resource.Address, err)
		case c.Absent && (r.Destroy || r.RefreshOnly):
			continue
		}
		c.forced, c.deleted = slices.Contains(r.Replace, c.Address), r.Destroy
		r.changes = append(r.changes, c)
	}
	if to := r.configuration.output; to != m.output && len(r.Targets) == 0 && !r.Destroy {
		r.output = &outputChange{Actions: []string{"update"}, Before: m.output, After: to}
	}
	return newSavedPlan(planJSON(r, values), schemasJSON(m.resources), r.redaction())
}

// targeted returns the resources within the targets, with all that they depend on.
func (m *model) targeted(targets []string) ([]*Resource, error) {
	for _, r := range m.resources {
		if r.MovedFrom != "" && (!within(r.Address, targets) || !within(r.MovedFrom, targets)) {
			return nil, fmt.Errorf("%s: %w", r.Address, errMoveExcluded)
		}
	}
	var found []*Resource
	for reach := slices.Clone(targets); ; {
		next := slices.DeleteFunc(slices.Clone(m.resources), func(r *Resource) bool { return !within(r.Address, reach) })
		if len(targets) == 0 || len(next) == len(found) {
			return next, nil
		}
		found = next
		for _, r := range found {
			reach = append(reach, r.DependsOn...)
		}
	}
}

func (m *model) planResource(r *Resource, inputs map[string]cty.Value) (c change, err error) {
	c = change{Resource: r.clone(), state: r, to: r.version()}
	if r.Secret != "" {
		if _, err := m.world.currentVersion(r.Secret); err != nil {
			return change{}, err
		}
	}
	if r.LogsInAs != "" && !m.hasCurrentSecret(m.resource(r.LogsInAs)) {
		return change{}, errLoginFailed
	}
	if r.Literal != 0 {
		c.to = version{r.Literal, true}
	}
	if r.Variable == "" {
		return c, nil
	}
	if c.to, err = counter(inputs[r.Variable], r.Key); err != nil {
		return change{}, fmt.Errorf("variable %s: %w", r.Variable, err)
	}
	if _, paired := r.writeOnly(); paired && !c.to.set {
		return change{}, errNullVersion
	}
	return c, nil
}

// hasCurrentSecret takes a resource that no apply has sent anything to have its secret's first version.
func (m *model) hasCurrentSecret(r *Resource) bool {
	current, err := m.world.currentVersion(r.Secret)
	if err != nil {
		return false
	}
	for _, send := range slices.Backward(m.sends) {
		if send.Address == r.Address {
			return send.Value == current.Value
		}
	}
	vault, name, _ := strings.Cut(r.Secret, "/")
	return m.world.vault(vault).versions(name)[0].ID == current.ID
}

// applyChanges applies the plan. Given a failure, it skips the resources that are to fail.
func (m *model) applyChanges(r *run, failure *ApplyFailure) error {
	if r.RefreshOnly {
		return nil
	}
	password := m.world.plant("secret")
	for _, c := range r.changes {
		if failure != nil && within(c.Address, failure.Addresses) {
			if failure.SaveVersion {
				c.state.save(c.to)
			}
			continue
		}
		if c.sends() {
			if err := m.send(r.id, c, password); err != nil {
				return fmt.Errorf("%s: %w", c.Address, err)
			}
		}
		c.record()
	}
	if failure != nil {
		return errApplyFailed
	}
	if r.output != nil {
		m.output = r.output.After
	}
	return nil
}

// send reads the secret anew, so a version written since the plan is the one that lands.
func (m *model) send(runID string, c change, password string) error {
	send := Send{Address: c.Address, RunID: runID, Time: m.world.now, Version: c.to.number, Value: password}
	if c.Secret != "" {
		current, err := m.world.currentVersion(c.Secret)
		if err != nil {
			return err
		}
		send.SecretVersion, send.Value = current.ID, current.Value
	}
	if vault, name, ok := strings.Cut(c.Writes, "/"); ok {
		if c.Lifetime > 0 {
			c.Written.Expires = m.world.now.Add(c.Lifetime).Truncate(time.Second)
		}
		m.world.vault(vault).write(name, send.Value, c.Written)
	}
	m.sends = append(m.sends, send)
	return nil
}

// record saves c in state. Drift or a move that came after the plan stays.
func (c change) record() {
	c.state.save(c.to)
	if c.Absent || c.deleted {
		c.state.Absent = c.deleted
	}
	if c.Drift != "" {
		c.state.Drift = ""
	}
	if c.MovedFrom != "" {
		c.state.MovedFrom = ""
	}
}
