package app_test

import (
	"context"
	"net/http"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/sim"
)

// amid lays troubles in the way of a step. Laid at random times, few would meet in one rotation.
func (m *model) amid(troubles int, take step) step {
	return func(t *rapid.T, b *binding) {
		for range troubles {
			drawNamed(t, "trouble", map[string]step{
				"a write is late": m.delayWrite,
				"applies fail":    failApplies,
				"call fails":      m.injectFault,
				"deploy cuts in":  m.cutIn,
				"drift":           func(_ *rapid.T, b *binding) { b.drift(true) },
				"counter unwired": m.unwire,
			})(t, b)
		}
		take(t, b)
	}
}

func (m *model) inject(f sim.Fault) { m.heals = append(m.heals, m.world.Inject(f)) }

// injectFault picks a call by its subject, since the order of calls about different ones is a race.
func (m *model) injectFault(t *rapid.T, b *binding) {
	fault := sim.Fault{Subject: b.workspace, Times: oneOf(t, "times", 1, 2, 5)}
	switch fault.Op = oneOf(t, "call (empty for any in the workspace)",
		"", sim.OpCreateRun, sim.OpUpdateVariable, sim.OpApplyRun, sim.OpListRuns, sim.OpListVersions, sim.OpReadBlob, sim.OpReadAccount, sim.OpIssueToken,
	); fault.Op {
	case "":
		fault.Skip = rapid.IntRange(0, 15).Draw(t, "after so many")
	case sim.OpListVersions:
		fault.Subject = b.secret()
	case sim.OpReadBlob, sim.OpReadAccount, sim.OpIssueToken:
		fault.Subject = ""
	default:
	}
	fault.Hook = drawNamed(t, "fault", map[string]sim.Hook{
		"lose the reply":  sim.LoseReply,
		"500":             sim.Status(http.StatusInternalServerError),
		"504 after it":    sim.ActThenStatus(http.StatusGatewayTimeout),
		"never answer":    sim.NeverAnswer,
		"crash before it": m.crash,
		"crash after it": func(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
			act()
			return m.crash(ctx, act)
		},
	})
	m.inject(fault)
}

// crash is a hook that holds the call until wait has killed the server.
func (m *model) crash(ctx context.Context, act func() sim.Reply) (sim.Reply, error) {
	select {
	case m.crashes <- struct{}{}:
	default:
	}
	return sim.NeverAnswer(ctx, act)
}

// delayWrite has the next write of a kind fail, and land all the same.
func (m *model) delayWrite(t *rapid.T, b *binding) {
	op, delay := sim.OpCreateRun, drawSeconds(t, "by", 7, 1, 20, 60, 200)
	if b.ws == m.editable && rapid.Bool().Draw(t, "of the variable") {
		op, m.edited = sim.OpUpdateVariable, b.ws
	} else {
		b.drift(true) // A twin with an empty plan would end by itself.
	}
	m.inject(sim.Fault{Op: op, Subject: b.workspace, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		time.AfterFunc(delay, func() { act() })
		return sim.Reply{}, sim.ErrReplyLost
	}})
}

func failApplies(t *rapid.T, b *binding) {
	failure := sim.ApplyFailure{Times: oneOf(t, "times", 1, 2, 3), SaveVersion: rapid.Bool().Draw(t, "saving the number")}
	if rapid.Bool().Draw(t, "only on its resource") {
		failure.Addresses = []string{b.address}
	}
	b.ws.FailApplies(failure)
}

// cutIn has somebody's run created just after the next bump, which it then carries, or just before.
func (m *model) cutIn(t *rapid.T, b *binding) {
	deploy, op := drawDeploy(t), oneOf(t, "before", sim.OpCreateRun, sim.OpUpdateVariable)
	b.drift(true) // It has something of its own to apply.
	m.inject(sim.Fault{Op: op, Subject: b.workspace, Times: 1, Hook: func(_ context.Context, act func() sim.Reply) (sim.Reply, error) {
		b.ws.QueueRun(deploy)
		return act(), nil
	}})
}

// unwire has the counter feed nothing until the faults end, and somebody apply other changes meanwhile.
func (m *model) unwire(t *rapid.T, b *binding) {
	if b.ws != m.editable {
		return
	}
	m.edited = b.ws
	for _, fed := range m.bindings {
		if m.counters[fed] == m.counters[b] {
			fed.unwire()
			m.heals = append(m.heals, func() { fed.edit(func(r *sim.Resource) { r.Variable = fed.variable }) })
		}
	}
	m.cutIn(t, b)
}
