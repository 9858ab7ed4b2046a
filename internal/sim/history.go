package sim

import (
	"fmt"
	"slices"
	"time"
)

// CreatedAgo dates the run that created the workspace's resources this long ago. [Workspace.AddResource] dates it anew.
func (ws *Workspace) CreatedAgo(d time.Duration) {
	defer ws.world.enter()()
	if ws.creation == nil {
		panic(fmt.Sprintf("sim: workspace %s has no history", ws.name))
	}
	ws.creation.date(ws.world.now.Add(-d))
}

// addPastRun records an ordinary run by which a person has just applied a configuration.
func (ws *Workspace) addPastRun(id string, c *configuration) *run {
	r := &run{RunSpec: RunSpec{Message: "Applied earlier"}, id: id, ws: ws, configuration: c, past: true, status: RunApplied, actedOnBy: PersonUserID}
	ws.world.runs[id] = r
	ws.runs = append(ws.runs, r)
	if ws.lockingRun() == nil {
		ws.currentRun = r
	}
	if ws.creation == nil {
		ws.creation = r
	}
	r.date(ws.world.now)
	return r
}

// date has all of a past run happen at one moment, and keeps the workspace's runs in order.
func (r *run) date(at time.Time) {
	r.created, r.reached = at, map[RunStatus]time.Time{}
	for _, status := range []RunStatus{RunPlanQueued, RunPlanning, RunPlanned, RunConfirmed, RunApplyQueued, RunApplying, RunApplied} {
		r.reached[status] = at
	}
	slices.SortStableFunc(r.ws.runs, func(a, b *run) int { return a.created.Compare(b.created) })
}

// addResource adds a resource to the model and, unless it is absent, to what the first run created.
func (ws *Workspace) addResource(resource Resource) {
	ws.model().add(resource)
	if r := ws.creation; r != nil && !resource.Absent {
		created := change{Resource: resource.clone(), to: resource.version()}
		created.Absent, created.Drift, created.MovedFrom = true, "", ""
		r.changes, r.plan = append(r.changes, created), nil
		r.date(ws.world.now)
	}
}

// savedPlan returns the run's plan, or nil. A past run's is made only when asked for, because a test may add thousands
// of resources one by one.
func (r *run) savedPlan() *savedPlan {
	if r.past && r.plan == nil {
		resources := make([]*Resource, len(r.changes))
		for i := range r.changes {
			resources[i] = &r.changes[i].Resource
		}
		var err error
		if r.plan, err = newSavedPlan(planJSON(r, nil), schemasJSON(resources), r.redaction()); err != nil {
			panic(fmt.Sprintf("sim: the plan of %s: %v", r.id, err))
		}
	}
	return r.plan
}
