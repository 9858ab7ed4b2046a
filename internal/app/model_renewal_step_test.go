package app_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// modelEvery is longer than a rest, so that there are lulls between the renewals.
const modelEvery = 40 * time.Minute

// addProducer binds a secret, which falls due in a minute, to the key of its name.
func (m *model) addProducer(workspace, secret string) {
	m.vault.SetWith(secret, sim.VersionSpec{Age: modelEvery - time.Minute})
	m.addCounter(workspace, secret, secret)
	p := &producer{m.bindings[len(m.bindings)-1], "azurerm_key_vault_secret." + secret}
	p.settings = append(p.settings, "renew: {every: "+modelEvery.String()+"}")
	p.edit(func(r *sim.Resource) { r.Secret = "" })
	p.also(sim.Resource{Address: p.stored, Key: []string{secret}, Writes: p.secret()})
	m.producer = p
}

func (m *model) produces(b *binding) bool { return m.producer != nil && m.producer.binding == b }

func (m *model) renewalSteps() map[string]step {
	steps := m.changeSteps()
	delete(steps, "edit a counter")
	delete(steps, "change it amid three")
	steps["end a freeze"] = m.endFreeze
	steps["freeze"] = m.startFreeze
	steps["freeze amid a change"] = m.freezeMidway
	steps["let the secret fall due"] = m.amidRenewal(m.fallDue)
	steps["override"] = m.override
	steps["renew by hand"] = m.amidRenewal(func(*rapid.T, *binding) { m.request(request{binding: m.producer.binding, wholeSecret: true}) })
	steps["run the producer's workspace"] = func(t *rapid.T, _ *binding) { m.producer.ws.QueueRun(m.drawHalfDeploy(t)) }
	return steps
}

// amidRenewal is amid for the producer, with the troubles that only a renewal has.
func (m *model) amidRenewal(take step) step {
	return func(t *rapid.T, _ *binding) {
		for range oneOf(t, "troubles", 1, 0, 2) {
			drawNamed(t, "trouble", map[string]step{
				"applies fail halfway":    m.failHalfway,
				"half a deploy cuts in":   m.cutInHalf,
				"one that any change has": m.amid(1, func(*rapid.T, *binding) {}),
				"outsider writes":         m.writeDuringApply,
			})(t, m.producer.binding)
		}
		take(t, m.producer.binding)
	}
}

func (m *model) failHalfway(t *rapid.T, b *binding) {
	b.ws.FailApplies(sim.ApplyFailure{
		Times: oneOf(t, "times", 1, 3, 2), Addresses: []string{m.drawHalf(t)}, SaveVersion: rapid.Bool().Draw(t, "saving the number"),
	})
}

// cutInHalf has somebody's run created between the next bump and the server's own.
func (m *model) cutInHalf(t *rapid.T, b *binding) {
	deploy := m.drawHalfDeploy(t)
	m.inject(sim.Fault{Op: sim.OpCreateRun, Subject: b.workspace, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		b.ws.QueueRun(deploy)
		return act(), nil
	}})
}

// writeDuringApply has somebody write the secret just before the next apply does, or just after.
func (m *model) writeDuringApply(t *rapid.T, b *binding) {
	delay := drawSeconds(t, "after the confirmation", 0, 1, 3, 6)
	m.inject(sim.Fault{Op: sim.OpApplyRun, Subject: b.workspace, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		time.AfterFunc(delay, func() { b.change() })
		return act(), nil
	}})
}

func (m *model) drawHalf(t *rapid.T) string {
	return oneOf(t, "half", m.producer.address, m.producer.stored)
}

func (m *model) drawHalfDeploy(t *rapid.T) sim.RunSpec {
	deploy := drawDeploy(t)
	if oneOf(t, "targeted", true, true, false) {
		deploy.Targets = []string{m.drawHalf(t)}
	}
	return deploy
}

func (m *model) fallDue(*rapid.T, *binding) { m.wait(time.Until(m.dueAt())) }

func (m *model) dueAt() time.Time { return m.producer.newest().Created.Add(modelEvery) }

// awaitLull keeps a check of the rest from meeting a scheduled renewal that has only just begun.
func (m *model) awaitLull() {
	const lull = 12 * time.Minute
	for range 3 {
		if time.Since(m.producer.newest().Created) > lull && (time.Until(m.dueAt()) > time.Second || time.Since(m.dueAt()) > lull) {
			return
		}
		m.wait(lull + time.Second)
	}
	m.t.Fatal("the secret keeps changing, although all is left alone")
}

// A request is a manual rotation.
type request struct {
	*binding
	wholeSecret, override bool

	at time.Time
	// passes are the freezes that were in force for an override.
	passes []*modelFreeze
	// overrules is set if the renewal had stopped, so that a consumer need not wait for it.
	overrules bool
}

func (m *model) request(r request) {
	r.at = time.Now()
	token, body := operatorToken, api.RotateRequest{Secret: new(r.secret()), Reason: "drill", OverrideFreeze: r.override}
	if !r.wholeSecret {
		body.Workspace = new(r.workspace)
	}
	if r.override {
		token, r.passes = adminToken, slices.Clone(m.frozen)
	}
	r.overrules = r.binding == m.consumer && slices.ContainsFunc(m.producer.own(), func(r api.Rotation) bool {
		return r.State == api.StateFailed || r.Reason == "frozen" || r.Reason == "awaiting_consumer"
	})
	text, err := json.Marshal(body)
	check(m.t, err)
	equal(m.t, "rotations that a request opens", len(m.rotateAs(token, string(text), http.StatusAccepted)), 1)
	m.requests = append(m.requests, r)
}

func (m *model) override(t *rapid.T, b *binding) {
	m.request(request{binding: b, override: true, wholeSecret: m.produces(b) && rapid.Bool().Draw(t, "the secret alone")})
}
