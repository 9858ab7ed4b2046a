package chaos

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

const (
	// hotSecrets is how many of the fleet's first secrets change again even before their last change has landed.
	hotSecrets = 6
	// attemptTime is how long a caller waits for one replica before it tries the next.
	attemptTime    = time.Second
	sampleInterval = 250 * time.Millisecond
)

// traffic is what the servers' users do: they change secrets, rotate by hand, freeze and look at the bindings.
type traffic struct {
	world   *sim.World
	fleet   sandbox.Fleet
	cluster *cluster
	journal *journal
	// pending are the events and requests that no replica has taken yet.
	pending sync.WaitGroup

	mu         sync.Mutex
	histories  []History // in the order of the fleet
	unaccepted []int     // in the same order: how many manual rotations no replica has accepted yet
}

func newTraffic(world *sim.World, fleet sandbox.Fleet, c *cluster, j *journal) *traffic {
	t := &traffic{world: world, fleet: fleet, cluster: c, journal: j, unaccepted: make([]int, len(fleet))}
	for _, b := range fleet {
		t.histories = append(t.histories, History{Binding: b})
	}
	return t
}

// run makes changes to the fleet's first bindings until faulting ends. Requests are retried for as long as ctx lasts.
func (t *traffic) run(ctx, faulting context.Context, bindings int, rng random) {
	for pause(faulting, rng.between(0, 700*time.Millisecond)) {
		i, manual, copies := rng.IntN(bindings), rng.oneIn(10), 1
		switch rng.IntN(10) {
		case 0:
			copies = 0
		case 1, 2:
			copies = 2 + rng.IntN(2)
		}
		lateCopyDelay := rng.between(0, 2*lease)
		byHand, frozen := rng.oneIn(2), rng.oneIn(8)
		if frozen {
			t.freeze(ctx, faulting, i, rng)
		}
		switch producer := producerOf(t.fleet, t.fleet[i].Secret()); {
		case i >= hotSecrets && !t.hasLanded(t.fleet[i].Secret()):
			// Another change would make up for one that was lost, and so hide it.
		case manual:
			t.rotate(ctx, i, false)
		case producer >= 0:
			t.renew(ctx, producer, byHand)
		default:
			t.announce(ctx, faulting, t.change(t.fleet[i]), copies, lateCopyDelay)
		}
	}
}

// changeLanded changes and announces each secret of some bindings whose last change has landed.
func (t *traffic) changeLanded(ctx, faulting context.Context, bindings sandbox.Fleet) {
	for _, b := range bindings {
		if t.hasLanded(b.Secret()) {
			t.announce(ctx, faulting, t.change(b), 1, 0)
		}
	}
}

// hasLanded reports whether nothing is under way for any binding of a secret.
func (t *traffic) hasLanded(secret string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, h := range t.histories {
		if h.Binding.Secret() != secret {
			continue
		}
		h.observeSends(t.world, t.fleet)
		unsent := func(r Request) bool { return h.lastSend().Time.Before(r.Taken) }
		versionPending := h.versionIndex(h.lastSend().SecretVersion) < len(h.Changes)-1
		requestPending := t.unaccepted[i] > 0 || slices.ContainsFunc(h.Requests, unsent)
		if versionPending || requestPending || slices.ContainsFunc(h.Dues, h.lastSend().Time.Before) {
			return false
		}
	}
	return true
}

func (t *traffic) change(b sandbox.Binding) sim.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := time.Now()
	version := t.world.Vault(b.Vault).Set(b.Name)
	for i := range t.histories {
		if h := &t.histories[i]; h.Binding.Secret() == b.Secret() {
			h.Changes = append(h.Changes, Change{Version: version.ID, At: at})
		}
	}
	return version.Event()
}

// announce delivers copies of an event. A second copy follows at once, and a third after lateCopyDelay.
func (t *traffic) announce(ctx, faulting context.Context, event sim.Event, copies int, lateCopyDelay time.Duration) {
	if copies == 0 {
		t.journal.count("event never sent")
	}
	for n, delay := range []time.Duration{0, 0, lateCopyDelay}[:copies] {
		if n > 0 {
			t.journal.count("event duplicated")
		}
		t.pending.Go(func() {
			pause(faulting, delay)
			t.retryOnReplicas(ctx, "an event", http.StatusOK, func(ctx context.Context, r *replica) int {
				status, _ := r.Grid.Attempt(ctx, event)
				return status
			})
		})
	}
}

// rotate asks as an operator or, to override a freeze, as an admin.
func (t *traffic) rotate(ctx context.Context, i int, override bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unaccepted[i]++
	b, sent, params := t.fleet[i], time.Now(), &api.CreateRotationsParams{IdempotencyKey: new(rand.Text())}
	body := api.RotateRequest{Secret: new(b.Secret()), Workspace: new(b.Workspace), Reason: "chaos", OverrideFreeze: override}
	if b.Produces() && !override {
		body.Workspace = nil
	}
	t.pending.Go(func() {
		t.retryOnReplicas(ctx, "a manual rotation", http.StatusAccepted, func(ctx context.Context, r *replica) int {
			client := r.Client
			if override {
				client = r.Admin
			}
			reply, err := client.CreateRotationsWithResponse(ctx, params, body)
			if err != nil {
				return 0
			}
			if reply.JSON202 != nil {
				t.noteAccepted(i, Request{reply.JSON202.Rotations[0].ID, sent, time.Now(), override})
			}
			return reply.StatusCode()
		})
	})
}

func (t *traffic) noteAccepted(i int, r Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.histories[i].Requests = append(t.histories[i].Requests, r)
	t.unaccepted[i]--
	if r.Overrides {
		t.journal.count("freeze overridden")
	}
}

// retryOnReplicas tries one replica after another until one gives the wanted status. try returns 0 for no answer.
func (t *traffic) retryOnReplicas(ctx context.Context, what string, want int, try func(context.Context, *replica) (status int)) {
	for ok := true; ok; ok = pause(ctx, pollInterval) {
		r := t.cluster.next()
		if r == nil {
			continue
		}
		attempt, cancel := context.WithTimeout(ctx, attemptTime)
		status := try(attempt, r)
		cancel()
		switch status {
		case 0, http.StatusServiceUnavailable:
		case want:
			return
		default:
			t.journal.addViolation(fmt.Sprintf("%s answered %s with status %d", r, what, status))
			return
		}
	}
}

// sample notes which bindings are shown as green, by one replica after another.
func (t *traffic) sample(ctx context.Context) {
	for pause(ctx, sampleInterval) {
		if r := t.cluster.next(); r != nil {
			attempt, cancel := context.WithTimeout(ctx, attemptTime)
			asked := time.Now()
			shown, _ := r.Bindings(attempt) // No answer shows nothing as green.
			cancel()
			t.noteGreen(shown, Green{asked, time.Now()})
		}
	}
}

func (t *traffic) noteGreen(shown []api.Binding, g Green) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.histories {
		if h := &t.histories[i]; isGreen(find(shown, h.Binding)) {
			h.Greens = append(h.Greens, g)
		}
	}
}

func find(shown []api.Binding, b sandbox.Binding) api.Binding {
	if i := slices.IndexFunc(shown, func(s api.Binding) bool { return s.Variable == b.Variable }); i >= 0 {
		return shown[i]
	}
	return api.Binding{}
}

// known returns the histories as far as the traffic knows them.
func (t *traffic) known() []History {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.histories)
}
