package chaos

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
)

// A Freeze is certain to be in force from From until To. Its request may have been sent more than
// once, so it can be in force all the way from Sent to Until.
type Freeze struct {
	Sent, From, To, Until time.Time
}

func (f Freeze) holds(at time.Time) bool { return at.After(f.From) && at.Before(f.To) }

// freeze freezes the workspace of a binding that is about to rotate. Halfway through, the freeze may be ended, or
// overridden for that binding.
func (t *traffic) freeze(ctx, faulting context.Context, i int, rng random) {
	delay, length := rng.between(0, 2*time.Second), rng.between(2*time.Second, lease)
	cut, override := rng.oneIn(3), rng.oneIn(3)
	t.pending.Go(func() {
		if !pause(faulting, delay) {
			return
		}
		f := Freeze{Sent: time.Now(), Until: time.Now().Add(length)}
		id := t.startFreeze(ctx, t.fleet[i].Workspace, f.Until)
		if id != "" {
			f.From, f.To = time.Now(), f.Until
		}
		if pause(faulting, length/2) && override {
			t.rotate(ctx, i, true)
		}
		if id != "" && (cut || !pause(faulting, time.Until(f.Until))) {
			f.To = slices.MinFunc([]time.Time{time.Now(), f.Until}, time.Time.Compare)
			t.endFreeze(ctx, id)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		for j := range t.histories {
			if h := &t.histories[j]; h.Binding.Workspace == t.fleet[i].Workspace {
				h.Freezes = append(h.Freezes, f)
			}
		}
	})
}

// startFreeze returns no id if no replica has answered before the freeze was to end.
func (t *traffic) startFreeze(ctx context.Context, workspace string, until time.Time) (id string) {
	ctx, cancel := context.WithDeadline(ctx, until.Add(-pollInterval))
	defer cancel()
	t.retryOnReplicas(ctx, "a freeze", http.StatusCreated, func(ctx context.Context, r *replica) int {
		reply, err := r.Client.CreateFreezeWithResponse(ctx, api.FreezeRequest{Workspace: &workspace, Until: &until, Reason: "chaos"})
		if err != nil {
			return 0
		}
		if reply.JSON201 != nil {
			id = reply.JSON201.ID
			t.journal.count("freeze")
		}
		return reply.StatusCode()
	})
	return id
}

func (t *traffic) endFreeze(ctx context.Context, id string) {
	t.retryOnReplicas(ctx, "the end of a freeze", http.StatusNoContent, func(ctx context.Context, r *replica) int {
		reply, err := r.Client.DeleteFreezeWithResponse(ctx, id)
		switch {
		case err != nil:
			return 0
		case reply.StatusCode() == http.StatusNotFound: // An earlier try has ended it, or its time has.
			return http.StatusNoContent
		}
		return reply.StatusCode()
	})
}

// brokenFreezes describes the targets and the sends that a freeze should have held. A delayed request can take effect
// long after it was sent, so one is allowed if the audit trail shows that it was decided before the freeze.
func (h History) brokenFreezes(audit []api.AuditEntry) (cases []string) {
	for _, f := range h.Freezes {
		overridden := func(at time.Time) bool {
			return slices.ContainsFunc(h.Requests, func(r Request) bool { return r.Overrides && r.Sent.Before(at) && r.Taken.After(f.Sent) })
		}
		decided := func(is func(api.AuditEntry) bool) bool {
			return slices.ContainsFunc(audit, func(e api.AuditEntry) bool { return e.At.Before(f.From) && is(e) })
		}
		for _, w := range h.targets() {
			if f.holds(w.At) && !overridden(w.At) && !decided(func(e api.AuditEntry) bool {
				return e.Action == "counter.bumped" && e.BindingID == h.Shown.ID && *e.To == w.Value
			}) {
				cases = append(cases, fmt.Sprintf("target %d was written at %s", w.Value, clock(w.At)))
			}
		}
		for _, s := range h.Sends {
			if f.holds(s.Time) && !overridden(s.Time) && !decided(func(e api.AuditEntry) bool { return e.Action == "run.confirmed" && e.RunID == s.RunID }) {
				cases = append(cases, fmt.Sprintf("%s was applied at %s", s.RunID, clock(s.Time)))
			}
		}
	}
	return cases
}

// frozenRotations counts those that a freeze has held.
func frozenRotations(audit []api.AuditEntry) int {
	held := map[string]bool{}
	for _, e := range audit {
		if e.Reason == "frozen" {
			held[e.RotationID] = true
		}
	}
	return len(held)
}
