package sim

import "time"

// advance runs every step that is due by a time, each at its own time, so that the outcome does not depend on how
// often the world is called.
func (w *World) advance(to time.Time) {
	for {
		w.leaveQueues()
		w.fillSlots()
		r := w.nextDue()
		if r == nil || r.due.After(to) {
			w.now = to
			return
		}
		w.now = r.due
		r.next()
	}
}

func (w *World) nextDue() *run {
	var first *run
	for _, r := range w.unfinished {
		if r.next != nil && (first == nil || r.due.Before(first.due)) {
			first = r
		}
	}
	return first
}

// leaveQueues makes the oldest unfinished run of each workspace its current run, and starts it unless the workspace is
// locked. A plan-only run waits in no queue, and takes no lock.
func (w *World) leaveQueues() {
	taken := map[*Workspace]bool{}
	for _, r := range w.unfinished {
		waits := r.status == RunPending && !r.accepted
		if r.PlanOnly {
			if waits {
				r.become(RunPlanQueued)
			}
			continue
		}
		if waits && !taken[r.ws] {
			r.ws.currentRun = r
			if !r.ws.locked {
				r.become(RunPlanQueued)
			}
		}
		taken[r.ws] = true
	}
}

// fillSlots gives free run slots to the oldest runs that wait for one.
func (w *World) fillSlots() {
	free := w.opts.RunSlots
	for _, r := range w.unfinished {
		if r.working() {
			free--
		}
	}
	for _, r := range w.unfinished {
		switch down := r.ws.settings.AgentsDown; {
		case down && r.status == RunPlanQueued:
			r.become(RunPlanning)
			r.awaitsAgent = true
		case down || free == 0 || r.accepted:
		case r.status == RunPlanQueued || r.awaitsAgent:
			r.startPlan()
			free--
		case r.status == RunApplyQueued:
			r.startApply()
			free--
		}
	}
}

// lockingRun returns the run that holds the workspace's lock, if one does.
func (ws *Workspace) lockingRun() *run {
	if r := ws.currentRun; r != nil && r.status != RunPending && !r.finished() {
		return r
	}
	return nil
}
