package app_test

import (
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// checkRenewed takes an applied rotation of the producer.
func (m *model) checkRenewed(r api.Rotation) {
	p := m.producer
	role, stored := p.sentBy(r.RunID, p.address), p.sentBy(r.RunID, p.stored)
	if role.Version != *r.To || stored.Version != *r.To || role.Value != stored.Value || p.ws.Run(r.RunID).Status != sim.RunApplied {
		m.t.Fatalf("the renewal to %d is applied, but its run did not send one password to the vault and the role", *r.To)
	}
	if v := p.version(func(v sim.Version) bool { return v.Value == stored.Value }); v.ID != r.SecretVersion && !m.mayBeOutsiders(v) {
		m.t.Fatalf("the renewal to %d names another version than its run wrote", *r.To)
	}
}

// checkGreenProducer leaves out what others write, which the server may not have listed yet.
func (m *model) checkGreenProducer() {
	p := m.producer
	if p.ws.LastSend(p.address).Value != p.ws.LastSend(p.stored).Value && p.shown().Status != api.StatusBehind {
		m.t.Fatal("the producer is not behind, although Terraform has left the vault and the role with different passwords")
	}
}

// checkProducerAtRest takes one that is green.
func (m *model) checkProducerAtRest() {
	if p := m.producer; len(p.vault.Versions(p.name)) > 1 && !p.agrees() {
		m.t.Fatal("the producer is green, but the role lacks the password of the newest version")
	}
	if m.dueAt().Before(time.Now()) {
		m.t.Fatal("the producer is green, but its secret is overdue")
	}
}

func (m *model) checkAllLanded() {
	for _, b := range m.bindings {
		if shown := b.shown(); shown.Status == api.StatusBehind {
			m.t.Fatalf("%s is still behind with %q", b, shown.Reason)
		}
	}
	if m.consumer.ws.LastSend(m.consumer.address).Value != m.producer.ws.LastSend(m.producer.address).Value {
		m.t.Fatal("the consumer and the role end with different passwords")
	}
}

// checkConsumerSends looks for a password that only the vault got, and that the server passed on.
func (m *model) checkConsumerSends() {
	c, p := m.consumer, m.producer
	for _, half := range m.halfRuns() {
		vaultOnly := p.sentBy(half.ID, p.stored)
		for _, run := range c.ourRuns() {
			if send := c.sentBy(run.ID, c.address); send.Value == "" || send.Value != vaultOnly.Value || m.confirmed[run.ID] {
				continue
			}
			asked := m.traffic.written(func(w wireWrite) bool { return strings.Contains(w.text, run.Message) })[0].at
			if asked.After(vaultOnly.Time) && !m.overruled(asked) {
				m.t.Fatalf("the server's run has sent the consumer the password of %d, which the role never got", vaultOnly.Version)
			}
		}
	}
}

// overruled reports whether a person had asked for the consumer in spite of a stopped renewal, and
// was still waiting at some time.
func (m *model) overruled(at time.Time) bool {
	own := m.consumer.own()
	return slices.ContainsFunc(m.requests, func(r request) bool { return r.overrules && !r.at.After(at) && !servedBefore(own, r.at, at) })
}

// checkRenewalCauses gives each new target of the producer a cause of its own. A cause serves the
// next target or, if that had been picked already, the one after. So what is left over excuses no loop.
func (m *model) checkRenewalCauses() {
	var causes []time.Time
	for _, r := range m.requests {
		if m.produces(r.binding) {
			causes = append(causes, r.at)
		}
	}
	halves := m.halfRuns()
	for _, run := range m.producer.ws.Runs() {
		if run.Err != nil || run.Status == sim.RunCanceled || slices.ContainsFunc(halves, func(half sim.Run) bool { return half.ID == run.ID }) {
			causes = append(causes, run.Reached[run.Status])
		}
	}
	slices.SortFunc(causes, time.Time.Compare)

	dues, targets := m.dues(), m.producerTargets()
	for i, target := range targets {
		serves := func(at time.Time) bool { return !at.After(target.at) && (i < 2 || !at.Before(targets[i-2].at)) }
		due, other := slices.IndexFunc(dues, serves), slices.IndexFunc(causes, serves)
		switch {
		case due >= 0 && len(m.freezesOver(m.consumer.ws, target.at.Add(-decisionTime), target.at)) == 0:
			dues = slices.Delete(dues, due, due+1)
		case other >= 0:
			causes = slices.Delete(causes, other, other+1)
		case due >= 0:
			m.t.Fatalf("the scheduled renewal to %d has begun while its consumer is frozen", target.number)
		default:
			m.t.Fatalf("nothing accounts for the renewal to %d", target.number)
		}
	}
}

func (m *model) checkOneRenewalPerVersion() {
	scheduled := slices.DeleteFunc(m.producer.own(), func(r api.Rotation) bool { return r.Trigger == "manual" })
	if dues := len(m.dues()); len(scheduled) > dues {
		m.t.Fatalf("the producer has %d rotations that nobody asked for, and %d versions have fallen due", len(scheduled), dues)
	}
}

// dues are the times at which a version fell due while it was the newest.
func (m *model) dues() (dues []time.Time) {
	versions := m.vault.Versions(m.producer.name)
	for i, v := range versions {
		due, replaced := v.Created.Add(modelEvery), time.Now()
		if i+1 < len(versions) {
			replaced = versions[i+1].Created
		}
		if !due.After(replaced) {
			dues = append(dues, due)
		}
	}
	return dues
}

func (m *model) producerTargets() []wireWrite {
	return m.traffic.written(func(w wireWrite) bool { return w.first && w.counter == m.counters[m.producer.binding] })
}

// renewalUnderWay reports whether no applied run has sent the producer's last target to both halves.
func (m *model) renewalUnderWay() bool {
	p, targets := m.producer, m.producerTargets()
	role, stored := p.ws.LastSend(p.address), p.ws.LastSend(p.stored)
	return len(targets) > 0 &&
		(role.Version != targets[len(targets)-1].number || role.RunID != stored.RunID || p.ws.Run(role.RunID).Status != sim.RunApplied)
}

// mayCarryWithheld reports whether a run in the workspace may have carried a bump that had to wait.
func (m *model) mayCarryWithheld(ws *sim.Workspace) bool {
	if slices.ContainsFunc(m.requests, func(r request) bool { return len(r.passes) > 0 && (r.ws == ws || r.wholeSecret) }) {
		return true
	}
	if ws == m.consumer.ws {
		return len(m.producerTargets()) > 0
	}
	return len(m.dues()) > 0 && (len(m.frozen) > 0 || m.consumer.shown().Status == api.StatusBehind)
}

// halfRuns are those that sent a password to the vault or to the role, but not to both.
func (m *model) halfRuns() []sim.Run {
	p := m.producer
	return slices.DeleteFunc(p.ws.Runs(), func(r sim.Run) bool { return p.sentBy(r.ID, p.address).Value == p.sentBy(r.ID, p.stored).Value })
}

// mayBeOutsiders reports whether a person wrote a version, or wrote another during the apply that did.
func (m *model) mayBeOutsiders(v sim.Version) bool {
	p := m.producer
	writer := func(v sim.Version) string {
		sends := p.ws.Sends()
		if i := slices.IndexFunc(sends, func(s sim.Send) bool { return s.Address == p.stored && s.Value == v.Value }); i >= 0 {
			return sends[i].RunID
		}
		return ""
	}
	if writer(v) == "" {
		return p.age(v.ID) < p.age("")
	}
	began := p.ws.Run(writer(v)).Reached[sim.RunApplying].Truncate(time.Second)
	return slices.ContainsFunc(p.vault.Versions(p.name), func(other sim.Version) bool {
		return writer(other) == "" && !other.Created.Before(began) && !other.Created.After(v.Created)
	})
}

// sentBy returns what a run sent to a resource, or the zero Send.
func (b *binding) sentBy(runID, address string) sim.Send {
	sends := b.ws.Sends()
	if i := slices.IndexFunc(sends, func(s sim.Send) bool { return s.RunID == runID && s.Address == address }); i >= 0 {
		return sends[i]
	}
	return sim.Send{}
}

func (b *binding) version(test func(sim.Version) bool) sim.Version {
	versions := b.vault.Versions(b.name)
	return versions[slices.IndexFunc(versions, test)]
}
