package sim

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// RunSpec is what the creator of a run chooses.
type RunSpec struct {
	Message   string
	AutoApply bool
	Targets   []string
	PlanOnly  bool
	// Replace are the resources to replace, which sends them the secret whether or not their version changes.
	Replace []string
	// RefreshOnly changes no resource. The model has something to apply only if one has drifted.
	RefreshOnly bool
	// Destroy leaves every resource of the model [Resource.Absent].
	Destroy bool
	// Variables hold for this run alone. Only a priority set outranks them.
	Variables []Variable
}

func (s RunSpec) clone() RunSpec {
	s.Targets, s.Replace, s.Variables = slices.Clone(s.Targets), slices.Clone(s.Replace), slices.Clone(s.Variables)
	return s
}

// Run is a run as it stands.
type Run struct {
	RunSpec
	ID            string
	Configuration string // the id of the one that was current when it was created
	ByServer      bool   // it was created through the API, not by [Workspace.QueueRun]
	Created       time.Time
	Status        RunStatus
	Confirmable   bool
	Finished      bool
	Changed       []string // the addresses that its plan changes or moves
	Log           string   // of its plan, in the form that the workspace serves
	ApplyLog      string   // likewise
	Err           error    // why it errored

	// Reached has the time at which it took each status after pending.
	Reached map[RunStatus]time.Time
}

// Applied reports whether the run's apply has finished, even if the run was canceled afterwards.
func (r Run) Applied() bool {
	_, finished := r.Reached[RunPostApplyRunning]
	return finished || r.Status == RunApplied
}

// Runs returns the workspace's runs, oldest first, without the past ones that only the API lists.
func (ws *Workspace) Runs() []Run {
	defer ws.world.enter()()
	runs := make([]Run, 0, len(ws.runs))
	for _, r := range ws.runs {
		if !r.past {
			runs = append(runs, r.snapshot())
		}
	}
	return runs
}

// Run returns one of the workspace's runs.
func (ws *Workspace) Run(id string) Run {
	defer ws.world.enter()()
	return ws.mustRun(id).snapshot()
}

// QueueRun creates a run as a person, with the variables as they are now.
func (ws *Workspace) QueueRun(spec RunSpec) (id string) {
	defer ws.world.enter()()
	return ws.queue(spec, false).id
}

// Confirm lets a run apply that waits for confirmation.
func (ws *Workspace) Confirm(runID string) error { return ws.take(confirmAction, runID) }

// Discard ends a run that is pending or waits for a person.
func (ws *Workspace) Discard(runID string) error { return ws.take(discardAction, runID) }

// Cancel ends a run that is planning, applying or in its post-apply task. An apply of the model that
// was under way has then saved its numbers in state and sent nothing; the real Terraform is interrupted.
func (ws *Workspace) Cancel(runID string) error { return ws.take(cancelAction, runID) }

// OverridePolicy lets a run in policy_override go on to its confirmation.
func (ws *Workspace) OverridePolicy(runID string) error { return ws.take(overrideAction, runID) }

// Lock keeps new runs pending. It fails while a run holds the lock.
func (ws *Workspace) Lock() error {
	defer ws.world.enter()()
	if r := ws.lockingRun(); r != nil {
		return fmt.Errorf("workspace %s is locked by %s", ws.name, r.id)
	}
	ws.locked = true
	return nil
}

// Unlock undoes Lock.
func (ws *Workspace) Unlock() {
	defer ws.world.enter()()
	ws.locked = false
}

func (ws *Workspace) take(a action, runID string) error {
	defer ws.world.enter()()
	r := ws.mustRun(runID)
	if !a.possible(r) {
		return fmt.Errorf("cannot %s %s, which is %s", a.name, r.id, r.status)
	}
	r.actedOnBy = PersonUserID
	a.take(r)
	return nil
}

func (ws *Workspace) mustRun(id string) *run {
	r := ws.world.runs[id]
	if r == nil || r.ws != ws {
		panic(fmt.Sprintf("sim: workspace %s has no run %q", ws.name, id))
	}
	return r
}

func (r *run) snapshot() Run {
	s := Run{
		RunSpec: r.clone(), ID: r.id, Configuration: r.configuration.id, ByServer: r.byServer, Created: r.created,
		Status: r.status, Confirmable: confirmAction.possible(r), Finished: r.finished(), Log: r.planLog, ApplyLog: r.applyLog, Err: r.err,
		Reached: maps.Clone(r.reached),
	}
	if r.plan != nil {
		s.Changed = slices.Clone(r.plan.Changed)
	}
	return s
}
