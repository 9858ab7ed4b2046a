package app_test

import (
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// decisionTime is the longest from a decision to its call, which waits only for the rate limit.
const decisionTime = 500 * time.Millisecond

// A modelFreeze is a freeze as the person who started it understands it.
type modelFreeze struct {
	api.Freeze
	covers []*sim.Workspace
	// to is zero while it has no end.
	from, to time.Time
}

func (f *modelFreeze) lasts(from, to time.Time) bool {
	return !f.from.After(from) && (f.to.IsZero() || f.to.After(to))
}

// freezesOver returns those that held a workspace all through a time.
func (m *model) freezesOver(ws *sim.Workspace, from, to time.Time) []*modelFreeze {
	return slices.DeleteFunc(slices.Clone(m.frozen), func(f *modelFreeze) bool { return !f.lasts(from, to) || !slices.Contains(f.covers, ws) })
}

func (m *model) inForce() []*modelFreeze {
	return slices.DeleteFunc(slices.Clone(m.frozen), func(f *modelFreeze) bool { return !f.lasts(time.Now(), time.Now()) })
}

func (m *model) startFreeze(t *rapid.T, b *binding) {
	f, pattern := &modelFreeze{covers: []*sim.Workspace{b.ws}, from: time.Now()}, b.workspace
	switch oneOf(t, "pattern", "name", "id", "capitals and a star", "all", "none") {
	case "id":
		pattern = b.ws.ID()
	case "capitals and a star":
		pattern = strings.ToUpper(b.workspace[:2]) + "*"
	case "all":
		pattern, f.covers = "*-prod", m.workspaces
	case "none":
		pattern, f.covers = "prod*", nil
	}
	length := drawSeconds(t, "for (0 until it is ended)", 30, 0, 5, 120, 600)
	if length > 0 {
		f.to = f.from.Add(length)
	}
	f.Freeze = m.freeze(pattern, length)
	equal(m.t, "workspaces that a freeze covers", f.WorkspaceCount, len(f.covers))
	m.frozen = append(m.frozen, f)
}

// freezeMidway aims at the seconds between a bump and its apply, which a freeze would seldom meet by chance.
func (m *model) freezeMidway(t *rapid.T, b *binding) {
	m.amid(oneOf(t, "troubles", 0, 1), func(*rapid.T, *binding) { m.request(request{binding: b}) })(t, b)
	m.wait(time.Duration(oneOf(t, "after (ms)", 1000, 0, 100, 3000, 4500, 7000)) * time.Millisecond)
	m.startFreeze(t, b)
}

func (m *model) endFreeze(t *rapid.T, _ *binding) {
	if inForce := m.inForce(); len(inForce) > 0 {
		m.end(inForce[rapid.IntRange(0, len(inForce)-1).Draw(t, "freeze")])
	}
}

func (m *model) endFreezes() (found bool) {
	inForce := m.inForce()
	for _, f := range inForce {
		m.end(f)
	}
	return len(inForce) > 0
}

func (m *model) end(f *modelFreeze) {
	m.unfreeze(f.Freeze)
	f.to = time.Now()
}

// checkFreezes wants an override for each binding that a write in a frozen workspace concerns. No
// counter of this world is miswired, so there is no bump to take back.
func (m *model) checkFreezes() {
	for _, ws := range m.workspaces {
		here := slices.DeleteFunc(slices.Clone(m.bindings), func(b *binding) bool { return b.ws != ws })
		for _, w := range m.traffic.written(func(w wireWrite) bool { return len(m.freezesOver(ws, w.at.Add(-decisionTime), w.at)) > 0 }) {
			passes := func(b *binding) bool { return m.overridden(b, w.at) }
			if w.op == sim.OpCreateRun && strings.Contains(w.text, ws.ID()) && !slices.ContainsFunc(here, passes) {
				m.t.Fatalf("the server creates a run in %s, which is frozen", here[0].workspace)
			}
			for _, b := range here {
				delivers := func(r sim.Run) bool { return strings.Contains(w.text, r.ID) && slices.Contains(r.Changed, b.address) }
				if (w.counter == m.counters[b] || w.op == sim.OpApplyRun && slices.ContainsFunc(ws.Runs(), delivers)) && !passes(b) {
					m.t.Fatalf("the server calls %q for %s, which is frozen", w.op, b)
				}
			}
		}
	}
}

// overridden reports whether an admin's request let a binding pass the freezes that held it at some time.
func (m *model) overridden(b *binding, at time.Time) bool {
	freezes := m.freezesOver(b.ws, at.Add(-decisionTime), at)
	return slices.ContainsFunc(m.requests, func(r request) bool {
		if r.at.After(at) || slices.ContainsFunc(freezes, func(f *modelFreeze) bool { return !slices.Contains(r.passes, f) }) {
			return false
		}
		if r.wholeSecret && b == m.consumer {
			// A renewal that was already under way takes the override too, and may land first.
			renewals := m.producer.own()
			last, ok := served(renewals, r.at)
			return (!ok || !servedBefore(b.own(), last, at)) && slices.ContainsFunc(renewals, func(renewal api.Rotation) bool {
				return renewal.State == api.StateApplied && renewal.FinishedAt.Add(time.Millisecond).After(r.at) && !renewal.FinishedAt.After(at)
			})
		}
		return r.binding == b && !servedBefore(b.own(), r.at, at)
	})
}

// served returns when the rotations that a binding had at some time were all delivered. That is the
// server's word, which checkStep has held against the sends.
func served(rotations []api.Rotation, asked time.Time) (time.Time, bool) {
	last := slices.IndexFunc(rotations, func(r api.Rotation) bool { return r.CreatedAt.After(asked) })
	if last < 0 {
		last = len(rotations)
	}
	for _, r := range rotations[max(0, last-1):] {
		if r.State == api.StateApplied {
			return *r.FinishedAt, true
		}
	}
	return time.Time{}, false
}

func servedBefore(rotations []api.Rotation, asked, at time.Time) bool {
	when, ok := served(rotations, asked)
	return ok && when.Add(time.Millisecond).Before(at) // The API's times are cut to milliseconds.
}
