package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

const (
	// maxListings is how many of one vault's secrets are listed at once, so that a vault which hangs
	// leaves steps for the others. Idempotency half of all steps are taken, it is fewListings.
	maxListings = 16
	fewListings = 2
	// backlogPause spaces the rounds while a vault has a backlog, since each must search past all of that.
	backlogPause = 20 * time.Millisecond

	// The hints' loop pauses in proportion to the hints that it has just handled. So a lone event is not
	// kept waiting, and a flood is handled in bulk, which leaves the CPU for acknowledging it.
	pausePerHint = time.Millisecond
	maxPause     = 500 * time.Millisecond
)

// sortHints is a round of the hints' loop. It hands the stored events to their secrets.
func (t *Term) sortHints(ctx context.Context) (time.Time, error) {
	total := 0
	for more := true; more; {
		sorted, left, err := t.store.SortHints(ctx, rotation.TakeHints)
		if err != nil || sorted == 0 && !left {
			return time.Time{}, err
		}
		total, more = total+sorted, left
		t.secretsDue.send()
	}
	pause(ctx, min(time.Duration(total-1)*pausePerHint, maxPause))
	return time.Time{}, nil
}

// startSecrets is a round of the secrets' loop. It lists those that are due, as far as their vaults have room.
func (t *Term) startSecrets(ctx, stepCtx context.Context, p *pool[ref.Secret]) (time.Time, error) {
	p.reap()
	listings := map[string]int{}
	for id := range p.busy {
		listings[id.Vault()]++
	}
	hasRoom := func(vault string) bool {
		return listings[vault] < fewListings || listings[vault] < maxListings && len(p.busy) < maxSteps/2
	}
	for {
		page, full := p.page(), slices.DeleteFunc(slices.Collect(maps.Keys(listings)), hasRoom)
		due, err := t.store.DueSecrets(ctx, time.Now(), page, full)
		if err != nil {
			return time.Time{}, err
		}
		for _, secret := range due.Units {
			if id := secret.Key; !p.busy[id] && !p.full() && hasRoom(id.Vault()) {
				listings[id.Vault()]++
				p.start(stepCtx, id, func(ctx context.Context) error { return t.listSecret(ctx, id) })
			}
		}
		if len(due.Units) < page || p.full() {
			if len(full) > 0 {
				pause(ctx, backlogPause)
			}
			return due.Next, nil
		}
	}
}

// startWorkspaces is a round of the workspaces' loop. A step that calls HCP Terraform begins only
// when the rate limit has room for it. So the queue is in the database, in the order of priority,
// and a step that has begun is not held up by many others.
func (t *Term) startWorkspaces(ctx, stepCtx context.Context, p *pool[string]) (time.Time, error) {
	p.reap()
	due, err := t.store.DueWorkspaces(ctx, time.Now(), p.page(), t.limits.MaxRuns)
	if err != nil {
		return time.Time{}, err
	}
	for _, workspace := range due.Units {
		if p.busy[workspace.Key] || p.full() {
			continue
		}
		step := &workspaceStep{Term: t, key: workspace.Key}
		if workspace.Priority == record.Deciding {
			p.start(stepCtx, step.key, step.decide)
			continue
		}
		if wait := t.terraform.Admit(workspace.Priority == record.Urgent); wait > 0 {
			if retry := time.Now().Add(wait); due.Next.IsZero() || retry.Before(due.Next) {
				return retry, nil
			}
			break
		}
		p.start(stepCtx, step.key, step.run)
		// More workspaces may be due than the query returned.
		p.wake.send()
	}
	return due.Next, nil
}
