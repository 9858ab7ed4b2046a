package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/schedule"
)

// A bindingProgress is what --wait knows about one binding.
type bindingProgress struct {
	workspace, counter string
	// rotation is a placeholder without an id for a consumer, until the producer's renewal has landed.
	rotation api.Rotation
	// producer is set for such a consumer.
	producer *bindingProgress
	// noRunExpected is set if the rotation's run was replaced, and wobump has no other run coming in the workspace.
	noRunExpected bool
	// lastPrinted is the state, reason and run that were last printed, so that only changes are printed.
	lastPrinted string
}

func (b *bindingProgress) isOpened() bool  { return b.rotation.ID != "" }
func (b *bindingProgress) isApplied() bool { return b.rotation.State == api.StateApplied }

// needsFix reports whether the rotation will not land until somebody fixes something. A held or
// frozen rotation only waits for an approval, so --wait goes on waiting for it.
func (b *bindingProgress) needsFix() bool {
	if b.runWasReplaced() {
		return b.noRunExpected // Otherwise the run that replaced it carries its bump.
	}
	return slices.Contains([]api.State{api.StateFailed, api.StateBlocked, api.StateCanceled}, b.rotation.State)
}

func (b *bindingProgress) runWasReplaced() bool {
	return b.rotation.State == api.StateFailed && b.rotation.Reason == string(reason.RunReplaced)
}

// clockSlack allows for replicas whose clocks differ.
const clockSlack = time.Hour

// A requestProgress follows the rotations that one request has opened.
type requestProgress struct {
	// secret is nil if the rotations are of several secrets.
	secret   *string
	bindings []*bindingProgress
	// since is a time at which none of the rotations had ended.
	since time.Time
	// explained counts the messages that have been printed as progress.
	explained causeCounts
}

// newRequestProgress follows the rotations that a request has opened. For each renewal among them it also follows the
// secret's other bindings, which get their rotations later.
func newRequestProgress(opened []api.Rotation, bindings []api.Binding) *requestProgress {
	p := &requestProgress{}
	if len(opened) > 0 && lists.All(opened, func(r api.Rotation) bool { return r.Secret == opened[0].Secret }) {
		p.secret = &opened[0].Secret
	}
	followed := map[string]*bindingProgress{}
	for _, r := range opened {
		p.since = schedule.Sooner(p.since, r.CreatedAt.Add(-clockSlack))
		followed[r.BindingID] = &bindingProgress{workspace: workspaceOfRotation(r), counter: counterName(r.Variable, r.Key), rotation: r}
		p.bindings = append(p.bindings, followed[r.BindingID])
	}
	producers := map[string]*bindingProgress{}
	for _, b := range lists.Keep(bindings, isProducer) {
		producers[b.Secret] = cmp.Or(producers[b.Secret], followed[b.ID])
	}
	for _, b := range bindings {
		if producer := producers[b.Secret]; producer != nil && followed[b.ID] == nil {
			placeholder := api.Rotation{BindingID: b.ID, Secret: b.Secret, State: api.StatePending, Reason: string(reason.AwaitingProducer)}
			p.bindings = append(p.bindings, &bindingProgress{workspace: workspaceOf(b), counter: counterName(b.Variable, b.Key), rotation: placeholder, producer: producer})
		}
	}
	return p
}

// pageSlack is how many rotations of other requests a page allows for, so that one call is usually enough.
const pageSlack = 100

// refresh reads the rotations, newest first, until each unfinished binding has been updated.
func (p *requestProgress) refresh(ctx context.Context, server serverClient) error {
	open := map[string]*bindingProgress{}
	for _, b := range p.bindings {
		// A consumer's rotation is sure to exist only once the renewal has landed. So it is looked for only if an
		// earlier refresh has already seen that.
		if !b.isApplied() && (b.isOpened() || b.producer.isApplied()) {
			open[b.rotation.BindingID] = b
		}
	}
	if len(open) == 0 {
		return nil
	}
	// Ask about runs before listing rotations. In the other order, a run that lands between the two calls would look
	// like a rotation that failed with no run coming.
	idle := map[*bindingProgress]bool{}
	for _, b := range open {
		if b.runWasReplaced() {
			busy, err := server.expectsRun(ctx, b.rotation.Workspace)
			if err != nil {
				return err
			}
			idle[b] = !busy
		}
	}
	for r, err := range server.rotations(ctx, api.ListRotationsParams{Secret: p.secret, Since: &p.since, Limit: new(min(len(p.bindings)+pageSlack, maxPage))}) {
		if err != nil {
			return err
		}
		if b := open[r.BindingID]; b != nil && b.update(r) {
			b.noRunExpected = idle[b]
			delete(open, r.BindingID)
		}
		if len(open) == 0 {
			break
		}
	}
	return nil
}

// update is called with the binding's rotations, newest first, and keeps the one to follow. It reports whether older
// rotations can be skipped.
func (b *bindingProgress) update(r api.Rotation) bool {
	switch {
	case !b.isOpened():
		// A rotation from before the renewal sent the old password, so it does not count.
		if renewal := b.producer.rotation; r.SecretVersion == renewal.SecretVersion || r.CreatedAt.After(*renewal.FinishedAt) {
			b.rotation = r
		}
	case b.rotation.State == api.StateSuperseded, r.ID == b.rotation.ID:
		b.rotation = r
	default:
		return false
	}
	return true
}

// isFinal reports whether every binding has either landed or needs a fix, so that waiting is pointless.
func (p *requestProgress) isFinal() bool {
	return lists.All(p.bindings, func(b *bindingProgress) bool {
		if !b.isOpened() {
			return b.producer.needsFix()
		}
		return b.isApplied() || b.needsFix()
	})
}

func (p *requestProgress) appliedCount() int {
	return len(lists.Keep(p.bindings, (*bindingProgress).isApplied))
}

func (p *requestProgress) rotations() []api.Rotation {
	all := []api.Rotation{}
	for _, b := range p.bindings {
		if b.isOpened() {
			all = append(all, b.rotation)
		}
	}
	return all
}
