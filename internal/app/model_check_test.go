package app_test

import (
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// No message here holds an id: rapid shrinks a case only if it fails twice in the same words.

// checkStep holds after every step, as does the call log's rule: nothing is applied that was not delivered.
func (m *model) checkStep() {
	for _, r := range m.rotations(api.ListRotationsParams{State: []api.State{api.StateApplied}}) {
		b := m.bindings[slices.IndexFunc(m.bindings, func(b *binding) bool { return b.owns(r) })]
		if m.produces(b) {
			m.checkRenewed(r)
		} else if !slices.ContainsFunc(b.ws.Sends(), func(send sim.Send) bool {
			return send.Address == b.address && send.RunID == r.RunID && send.Version == *r.To && b.age(send.SecretVersion) <= b.age(r.SecretVersion)
		}) {
			m.t.Fatalf("%s is applied as %d, but its run did not send the secret under that number", b, *r.To)
		}
	}
	if m.producer != nil {
		m.checkGreenProducer()
		m.checkConsumerSends()
		m.checkRenewalCauses()
		m.checkFreezes()
	}
}

// checkRest holds once the faults have ended and time has passed.
func (m *model) checkRest() {
	failures := slices.DeleteFunc(m.audit(), func(e api.AuditEntry) bool { return e.State != api.StateFailed })
	for _, b := range m.bindings {
		m.checkStatus(b)
		m.checkFailures(b, failures)
		if m.produces(b) {
			m.checkOneRenewalPerVersion()
		} else {
			m.checkOneRotationPerChange(b)
		}
		m.checkQueue(b)
	}
	m.hook.checkLastWords()
}

func (m *model) checkStatus(b *binding) {
	switch shown := b.shown(); shown.Status {
	case api.StatusBehind:
		if shown.Message == "" || shown.Since.IsZero() || !m.excuses(b, shown.Reason) {
			m.t.Fatalf("%s is behind with %q, which nothing that has happened explains", b, shown.Reason)
		}
	case api.StatusCurrent, api.StatusAdopted:
		if m.produces(b) {
			m.checkProducerAtRest()
		} else if b.age(b.ws.LastSend(b.address).SecretVersion) > 0 {
			m.t.Fatalf("%s is %s, but its resource lacks the secret's newest version", b, shown.Status)
		}
	default:
		m.t.Fatalf("%s is %s with %q, although nothing is wrong", b, shown.Status, shown.Reason)
	}
}

// checkFailures looks back, since a later rotation hides one that has failed.
func (m *model) checkFailures(b *binding, failures []api.AuditEntry) {
	for _, e := range failures {
		if e.Secret == b.secret() && e.Workspace == b.workspace && !m.excuses(b, e.Reason) {
			m.t.Fatalf("%s has failed with %q, which nothing that has happened explains", b, e.Reason)
		}
	}
}

// excuses reports whether something has happened in the workspace that can leave a binding behind for
// a reason. Lost replies, outages, crashes, twins and odd events never can.
func (m *model) excuses(b *binding, reason string) bool {
	anyRun := func(test func(sim.Run) bool) bool { return slices.ContainsFunc(b.ws.Runs(), test) }
	stoppedOurs := anyRun(func(r sim.Run) bool { return r.ByServer && m.stopped[r.ID] })
	switch reason {
	case "counter_lowered", "no_effect":
		return b.ws == m.edited
	case "run_discarded", "run_canceled":
		return stoppedOurs
	case "hold_expired", "run_replaced":
		return b.ws == m.edited || stoppedOurs || m.producer != nil && m.mayCarryWithheld(b.ws)
	case "run_errored":
		return anyRun(func(r sim.Run) bool { return r.Err != nil }) || m.produces(b) && len(m.halfRuns()) > 0
	case "behind_run", "earlier_run":
		return anyRun(func(r sim.Run) bool { return !r.ByServer && r.Confirmable })
	case "frozen":
		return len(m.freezesOver(b.ws, time.Now(), time.Now())) > 0
	case "awaiting_producer":
		return b == m.consumer && m.renewalUnderWay()
	case "awaiting_consumer":
		return m.produces(b) && (m.excuses(m.consumer, "frozen") || m.consumer.shown().Status == api.StatusBehind)
	case "changed_outside":
		return m.produces(b) && m.mayBeOutsiders(b.newest())
	}
	return false
}

func (m *model) checkOneRotationPerChange(b *binding) {
	// A lowered counter gets a rotation of its own.
	if b.ws == m.edited {
		return
	}
	unasked := slices.DeleteFunc(b.own(), func(r api.Rotation) bool { return r.Trigger == "manual" })
	if changes := len(m.vault.Versions(b.name)) - 1; len(unasked) > changes {
		m.t.Fatalf("%s has %d rotations for %d changes", b, len(unasked), changes)
	}
}

// checkQueue wants an open rotation for each unfinished run of the server's. A twin that is still
// pending is let off: it waits behind a person's run, and the server meets it only at the head.
func (m *model) checkQueue(b *binding) {
	rotations := m.rotations(api.ListRotationsParams{Workspace: new(b.workspace)})
	for _, run := range unfinished(b.ws) {
		explained := slices.ContainsFunc(rotations, func(r api.Rotation) bool {
			return r.RunID == run.ID && (r.State == api.StateRunning || r.State == api.StateHeld)
		})
		if run.ByServer && !explained && run.Status != sim.RunPending {
			m.t.Fatalf("a run of the server's is left %s in %s, and no rotation waits for it", run.Status, b.workspace)
		}
	}
}

func (b *binding) String() string { return b.name + " in " + b.workspace }

func (b *binding) owns(r api.Rotation) bool {
	return b.workspace == r.Workspace && b.secret() == r.Secret
}

// age counts the versions of the secret that are newer than one. No version stands for the first,
// which every resource starts with.
func (b *binding) age(version string) int {
	versions := b.vault.Versions(b.name)
	return len(versions) - 1 - max(0, slices.IndexFunc(versions, func(v sim.Version) bool { return v.ID == version }))
}

// unfinished returns a workspace's queue, head first.
func unfinished(ws *sim.Workspace) []sim.Run {
	return slices.DeleteFunc(ws.Runs(), func(r sim.Run) bool { return r.Finished })
}
