package cli

import (
	"context"
	"slices"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
)

// A bindingProgress is what --wait knows about one binding.
type bindingProgress struct {
	workspace, counter string
	// rotation is a placeholder without an id for a consumer, until the producer's renewal has landed.
	rotation api.Rotation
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

// A secretProgress follows the rotations that one request has opened for a secret.
type secretProgress struct {
	secret   string
	bindings []*bindingProgress
	// producer is the one of bindings that renews the secret, or nil if the request starts no renewal.
	producer *bindingProgress
}

// newSecretProgress follows the rotations that a request has opened. If one is a renewal, it also follows the secret's
// other bindings, which get their rotations later.
func newSecretProgress(opened []api.Rotation, bindings []api.Binding) *secretProgress {
	p := &secretProgress{secret: opened[0].Secret}
	for _, r := range opened {
		followed := &bindingProgress{workspace: r.Workspace, counter: counterName(r.Variable, r.Key), rotation: r}
		p.bindings = append(p.bindings, followed)
		if slices.ContainsFunc(bindings, func(b api.Binding) bool { return b.ID == r.BindingID && b.Producer }) {
			p.producer = followed
		}
	}
	if p.producer == nil {
		return p
	}
	for _, b := range bindings {
		if !slices.ContainsFunc(opened, func(r api.Rotation) bool { return r.BindingID == b.ID }) {
			placeholder := api.Rotation{BindingID: b.ID, State: api.StatePending, Reason: string(reason.AwaitingProducer)}
			p.bindings = append(p.bindings, &bindingProgress{workspace: b.Workspace, counter: counterName(b.Variable, b.Key), rotation: placeholder})
		}
	}
	return p
}

// refresh reads the secret's rotations, newest first, until each unfinished binding has been updated.
func (p *secretProgress) refresh(ctx context.Context, server serverClient) error {
	// The consumers' rotations are sure to exist only once the renewal has landed. So they are looked for only if an
	// earlier refresh has already seen it land.
	renewed := p.producer != nil && p.producer.isApplied()
	open := map[string]*bindingProgress{}
	for _, b := range p.bindings {
		if !b.isApplied() && (b.isOpened() || renewed) {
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
	for r, err := range server.rotations(ctx, api.ListRotationsParams{Secret: &p.secret}) {
		if err != nil {
			return err
		}
		if b := open[r.BindingID]; b != nil && b.update(r, p.producer) {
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
func (b *bindingProgress) update(r api.Rotation, producer *bindingProgress) bool {
	switch {
	case !b.isOpened():
		// A rotation from before the renewal sent the old password, so it does not count.
		if renewal := producer.rotation; r.SecretVersion == renewal.SecretVersion || r.CreatedAt.After(*renewal.FinishedAt) {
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
func (p *secretProgress) isFinal() bool {
	return lists.All(p.bindings, func(b *bindingProgress) bool {
		if !b.isOpened() {
			return p.producer.needsFix()
		}
		return b.isApplied() || b.needsFix()
	})
}

func (p *secretProgress) appliedCount() int {
	return len(lists.Keep(p.bindings, (*bindingProgress).isApplied))
}

func (p *secretProgress) rotations() []api.Rotation {
	all := []api.Rotation{}
	for _, b := range p.bindings {
		if b.isOpened() {
			all = append(all, b.rotation)
		}
	}
	return all
}
