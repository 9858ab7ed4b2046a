package app_test

import (
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// TestModel puts the server through random histories. It does not predict what the server does: it
// holds what the server writes and shows against what has happened in the stand-ins.
func TestModel(t *testing.T) {
	checkModel(t, func(t *rapid.T, m *model) map[string]step {
		// Two secrets share a counter, two counters share a variable, and one secret is in both workspaces.
		m.addWorkspace("db-prod", "7")
		m.addCounter("db-prod", "", "db", "replica")
		m.addWorkspace("app-prod", `{"api":7,"db":7}`)
		m.addCounter("app-prod", "api", "api")
		m.addCounter("app-prod", "db", "db")
		m.editable = m.drawBinding(t).ws
		return m.changeSteps()
	})
}

// TestModelOfRenewal adds a producer and freezes. Its counters are left alone, so it has fewer excuses.
func TestModelOfRenewal(t *testing.T) {
	checkModel(t, func(_ *rapid.T, m *model) map[string]step {
		// The producer and its consumer each have a neighbour, whose runs carry their bumps.
		m.addWorkspace("db-prod", `{"api":7,"db":7}`)
		m.addProducer("db-prod", "db")
		m.addCounter("db-prod", "api", "api")
		m.addWorkspace("app-prod", `{"db":7,"mail":7}`)
		m.addCounter("app-prod", "db", "db")
		m.consumer = m.bindings[len(m.bindings)-1]
		m.addCounter("app-prod", "mail", "mail")
		return m.renewalSteps()
	})
}

// checkModel plays histories in a world that build sets up, of the steps that it returns.
func checkModel(t *testing.T, build func(*rapid.T, *model) map[string]step) {
	t.Helper()
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		defer os.RemoveAll(dir) // A thousand cases would otherwise keep all their databases.
		rapid.SyncTest(rt, func(rt *rapid.T) {
			stage(rt, dir, func(s *scene) {
				m := newModel(s)
				steps := build(rt, m)
				m.traffic = newCallLog(s, m.counters)
				s.outside = m.traffic
				m.start()
				rt.Repeat(m.actions(steps))
				m.windDown()
			})
		})
	})
}

// A model is a small world with the awkward shapes, and the memory of what has been done to it.
type model struct {
	*scene
	workspaces []*sim.Workspace
	counters   map[*binding]*modelCounter
	traffic    *callLog
	// producer and consumer are nil in a world without renewal.
	producer *producer
	consumer *binding

	// events are those of all changes so far, sent or not.
	events []sim.Event
	// Only in editable do counters move behind the server's back, since that excuses much. edited is
	// that workspace once they may have.
	editable, edited *sim.Workspace
	// stopped has the runs that a person has discarded or canceled, and confirmed those let through.
	stopped, confirmed map[string]bool
	requests           []request
	frozen             []*modelFreeze
	heals              []func()
	hook               *channel
	// crashes gets a value when the server has reached a call in which it is to die.
	crashes chan struct{}
}

func newModel(s *scene) *model {
	m := &model{scene: s, counters: map[*binding]*modelCounter{}, stopped: map[string]bool{}, confirmed: map[string]bool{}, crashes: make(chan struct{}, 1)}
	s.top = []string{"sweep_interval: 5m", "check_interval: 5m"}
	m.hook = s.listen("webhook")
	s.defaults = []string{"targeted: on_drift", "retries: 2", "retry_delay: 10s", "hold_timeout: 2m", "max_rotations_per_day: 1000"}
	return m
}

func (m *model) addWorkspace(name, value string) {
	m.workspaces = append(m.workspaces, m.world.AddWorkspace(sim.WorkspaceSpec{
		Name:      name,
		Variables: []sim.Variable{{Key: modelVariable, Value: value, HCL: true}},
		Resources: []sim.Resource{{Address: bystander, Version: 1}},
	}))
}

// addCounter binds secrets to a counter, and gives each a resource that the counter feeds.
func (m *model) addCounter(workspace, key string, secrets ...string) {
	c := &modelCounter{ws: m.world.Workspace(workspace), workspace: workspace, key: key}
	for _, secret := range secrets {
		if len(m.vault.Versions(secret)) == 0 {
			m.vault.SetWith(secret, sim.VersionSpec{Age: 24 * time.Hour})
		}
		b := &binding{scene: m.scene, ws: c.ws, name: secret, workspace: workspace, variable: modelVariable, address: "postgresql_role." + secret}
		r := sim.Resource{Address: b.address, Variable: b.variable, Version: 7, Secret: b.secret()}
		if key != "" {
			b.settings, r.Key = []string{"key: " + key}, []string{key}
		}
		c.ws.AddResource(r)
		m.bindings, m.counters[b] = append(m.bindings, b), c
	}
}

// wait is pass, but kills and restarts the server whenever a fault asks for it.
func (m *model) wait(d time.Duration) {
	for over := time.After(d); ; {
		select {
		case <-m.crashes:
			m.kill()
			m.launch()
		case <-over:
			synctest.Wait()
			return
		}
	}
}

// windDown takes the troubles away in rounds, each of which leaves the server fewer excuses.
func (m *model) windDown() {
	m.t.Log("the faults end")
	for _, heal := range m.heals {
		heal()
	}
	for _, ws := range m.workspaces {
		ws.FailApplies(sim.ApplyFailure{})
	}
	m.rest()

	if m.endFreezes() {
		m.t.Log("the freezes have ended")
		m.rest()
	}

	if m.discardOtherRuns() {
		m.t.Log("people have given up their runs")
		m.rest()
	}

	m.t.Log("an operator rotates whatever is behind")
	for _, b := range m.bindings {
		if b.shown().Status == api.StatusBehind {
			m.request(request{binding: b})
			m.standBy(b)
			b.wantStatus("current")
		}
	}
	if m.producer != nil {
		m.awaitLull()
		m.checkAllLanded()
	}
	m.checkStep()
	m.checkRest()
}

// rest leaves time for the latest write to land, a sweep, every retry and two holds.
func (m *model) rest() {
	m.wait(15 * time.Minute)
	if m.producer != nil {
		m.awaitLull()
	}
	m.checkStep()
	m.checkRest()
}

func (m *model) discardOtherRuns() (found bool) {
	for _, ws := range m.workspaces {
		// From the back, or the next run would begin to plan.
		for _, run := range slices.Backward(unfinished(ws)) {
			if !run.ByServer {
				check(m.t, ws.Discard(run.ID))
				found = true
			}
		}
	}
	return found
}

// standBy confirms the binding's run if it is held, as it is for a number that somebody has changed.
func (m *model) standBy(b *binding) {
	m.wait(time.Minute)
	if r := b.last(); r.State == api.StateHeld {
		if !m.excuses(b, "hold_expired") {
			m.t.Fatalf("%s is held with %q, which nothing that has happened explains", b, r.Reason)
		}
		check(m.t, b.ws.Confirm(r.RunID))
		m.confirmed[r.RunID] = true
		m.wait(time.Minute)
	}
}
