package app_test

import (
	"maps"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/sim"
)

// A step does something to a binding, or to its secret or workspace.
type step func(*rapid.T, *binding)

// actions lets some time pass after each step, mostly less than a run takes, so that the next one
// finds the server in the middle of something.
func (m *model) actions(steps map[string]step) map[string]func(*rapid.T) {
	actions := map[string]func(*rapid.T){"": func(*rapid.T) { m.checkStep() }}
	for name, take := range steps {
		actions[name] = func(t *rapid.T) {
			take(t, m.drawBinding(t))
			m.wait(drawSeconds(t, "then wait", 0, 3, 1, 6, 10, 20, 60, 400))
		}
	}
	return actions
}

func (m *model) changeSteps() map[string]step {
	return map[string]step{
		"change a secret":            m.changeSecret,
		"change it amid one trouble": m.amid(1, m.changeSecret),
		"change it amid three":       m.amid(3, m.changeSecret),
		"edit a counter":             m.editCounter,
		"kill the server":            func(*rapid.T, *binding) { m.kill(); m.launch() },
		"meddle with a run":          m.meddle,
		"queue a run":                func(t *rapid.T, b *binding) { b.ws.QueueRun(drawDeploy(t)) },
		"rotate by hand":             m.amid(1, func(_ *rapid.T, b *binding) { m.request(request{binding: b}) }),
		"send old events":            m.sendOldEvents,
	}
}

func (m *model) changeSecret(t *rapid.T, b *binding) {
	event := b.change()
	m.events = append(m.events, event)
	if !oneOf(t, "without an event", false, false, false, true) {
		m.deliver(event)
	}
}

// sendOldEvents repeats and reorders events, and sends some that had been left out.
func (m *model) sendOldEvents(t *rapid.T, _ *binding) {
	if len(m.events) == 0 {
		return
	}
	var batch []sim.Event
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(m.events)-1), 1, 3).Draw(t, "events") {
		batch = append(batch, m.events[i])
	}
	m.deliver(batch...)
}

func (m *model) editCounter(t *rapid.T, b *binding) {
	if b.ws != m.editable {
		return
	}
	m.edited = b.ws
	check(t, m.counters[b].add(oneOf[int64](t, "by", -1, -2, -100, 100)))
}

// meddle presses a button on the run at the head of a queue, whoever made it.
func (m *model) meddle(t *rapid.T, b *binding) {
	ws, confirm := b.ws, rapid.Bool().Draw(t, "confirm")
	queue := unfinished(ws)
	if len(queue) == 0 {
		return
	}
	// A button that the run's status does not offer does nothing.
	if id := queue[0].ID; confirm {
		m.confirmed[id] = ws.Confirm(id) == nil || m.confirmed[id]
	} else if ws.Discard(id) == nil || ws.Cancel(id) == nil {
		m.stopped[id] = true
	}
}

func (m *model) drawBinding(t *rapid.T) *binding {
	names := make([]string, len(m.bindings))
	for i, b := range m.bindings {
		names[i] = b.String()
	}
	return m.bindings[slices.Index(names, oneOf(t, "binding", names...))]
}

func drawDeploy(t *rapid.T) sim.RunSpec {
	return sim.RunSpec{Message: "Deploy", AutoApply: oneOf(t, "auto-apply", true, true, false)}
}

// drawNamed logs the name of what it picks, which a function lacks.
func drawNamed[F sim.Hook | step](t *rapid.T, label string, choices map[string]F) F {
	return choices[oneOf(t, label, slices.Sorted(maps.Keys(choices))...)]
}

// oneOf favours the first choices, and shrinks towards them.
func oneOf[T comparable](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawSeconds(t *rapid.T, label string, choices ...int) time.Duration {
	return time.Duration(oneOf(t, label+" (s)", choices...)) * time.Second
}
