package cli

import (
	"context"
	"slices"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/reason"
)

// A track is one binding's way to a secret's new value.
type track struct {
	bindingID, workspace, counter string
	// rotation is nil for a consumer, until its producer's has landed.
	rotation *api.Rotation
	// stranded is set if its run was replaced, and no other is on its way.
	stranded bool
	// told is the condition that was last printed.
	told string
}

func (t *track) is(states ...api.State) bool {
	return t.rotation != nil && slices.Contains(states, t.rotation.State)
}

// stopped reports whether the rotation will not land until somebody mends something. One that is
// held or frozen only needs a person's word, which is worth waiting for. So is the run that has
// replaced a held one, and carries its bump.
func (t *track) stopped() bool {
	return t.is(api.StateFailed, api.StateBlocked, api.StateCanceled) && (!t.replaced() || t.stranded)
}

func (t *track) replaced() bool {
	return t.is(api.StateFailed) && t.rotation.Reason == string(reason.RunReplaced)
}

// A pursuit follows the rotations of one secret.
type pursuit struct {
	secret string
	tracks []*track
	// renewal is the producer's track, if that is among them.
	renewal *track
}

// pursue takes the rotations that a request has opened, and all of their secret's bindings. A
// renewal brings its consumers along.
func pursue(opened []api.Rotation, bindings []api.Binding) *pursuit {
	p := &pursuit{secret: opened[0].Secret}
	for _, r := range opened {
		t := &track{bindingID: r.BindingID, workspace: r.Workspace, counter: counterName(r.Variable, r.Key), rotation: &r}
		p.tracks = append(p.tracks, t)
		if slices.ContainsFunc(bindings, func(b api.Binding) bool { return b.ID == r.BindingID && b.Producer }) {
			p.renewal = t
		}
	}
	for _, b := range bindings {
		if p.renewal != nil && !slices.ContainsFunc(p.tracks, func(t *track) bool { return t.bindingID == b.ID }) {
			p.tracks = append(p.tracks, &track{bindingID: b.ID, workspace: b.Workspace, counter: counterName(b.Variable, b.Key)})
		}
	}
	return p
}

// renewed returns the producer's rotation once it has landed.
func (p *pursuit) renewed() *api.Rotation {
	if p.renewal == nil || !p.renewal.is(api.StateApplied) {
		return nil
	}
	return p.renewal.rotation
}

// refresh reads the secret's rotations, newest first, as far back as the tracks need.
func (p *pursuit) refresh(ctx context.Context, server remote) error {
	// The server opens the consumers' rotations no later than it lands the renewal. So they are
	// looked for only in a list that is read after that was seen.
	renewed := p.renewed()
	open := map[string]*track{}
	for _, t := range p.tracks {
		if !t.is(api.StateApplied) && (t.rotation != nil || renewed != nil) {
			open[t.bindingID] = t
		}
	}
	if len(open) == 0 {
		return nil
	}
	// This is asked first, so that a run which ends meanwhile has been credited in the list.
	idle := map[*track]bool{}
	for _, t := range open {
		if t.replaced() {
			busy, err := server.expectsRun(ctx, t.rotation.Workspace)
			if err != nil {
				return err
			}
			idle[t] = !busy
		}
	}
	for r, err := range server.rotations(ctx, api.ListRotationsParams{Secret: &p.secret}) {
		if err != nil {
			return err
		}
		if t := open[r.BindingID]; t != nil && t.takes(r, renewed) {
			t.stranded = idle[t]
			delete(open, r.BindingID)
		}
		if len(open) == 0 {
			break
		}
	}
	return nil
}

// takes offers a track its binding's rotations, newest first, until it needs no more.
func (t *track) takes(r api.Rotation, renewed *api.Rotation) bool {
	switch {
	case t.rotation == nil:
		// What landed before the renewal sent the old password.
		if r.SecretVersion == renewed.SecretVersion || r.CreatedAt.After(*renewed.FinishedAt) {
			t.rotation = &r
		}
	case t.is(api.StateSuperseded), r.ID == t.rotation.ID:
		t.rotation = &r
	default:
		return false
	}
	return true
}

// settled reports whether nothing more will happen without a person who mends something.
func (p *pursuit) settled() bool {
	return !slices.ContainsFunc(p.tracks, func(t *track) bool {
		return !t.is(api.StateApplied) && !t.stopped() && (t.rotation != nil || !p.renewal.stopped())
	})
}

func (p *pursuit) applied() int {
	return len(slices.DeleteFunc(slices.Clone(p.tracks), func(t *track) bool { return !t.is(api.StateApplied) }))
}

func (p *pursuit) rotations() []api.Rotation {
	all := []api.Rotation{}
	for _, t := range p.tracks {
		if t.rotation != nil {
			all = append(all, *t.rotation)
		}
	}
	return all
}
