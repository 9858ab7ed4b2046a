package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// maxListings is how many of one vault's secrets are listed at once, so that a vault which hangs leaves steps for the
	// others. The lower limit applies once half of all steps are taken.
	maxListings          = 16
	maxListingsUnderLoad = 2
	// backlogPause slows the loop while a vault is at its limit, because each query must skip all of that vault's due secrets.
	backlogPause = 20 * time.Millisecond

	// The hints' loop pauses in proportion to the hints that it has just handled. A single event is then not delayed, and many
	// are handled in bulk, which leaves the CPU free to acknowledge them.
	pausePerHint = time.Millisecond
	maxPause     = 500 * time.Millisecond
)

func (t *Term) assignHints(ctx context.Context) (time.Time, error) {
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

// startSecrets starts a listing of each secret that is due, within its vault's limit. A secret that is due only for the
// sweep waits while its vault is listed.
func (t *Term) startSecrets(ctx, stepCtx context.Context, p *pool[ref.Secret], sweeps *vaultSweeps) (time.Time, error) {
	p.releaseFinished()
	listings := map[string]int{}
	for id := range p.busy {
		listings[id.Vault()]++
	}
	hasRoom := func(vault string) bool {
		underLoad := len(p.busy) >= maxSteps/2
		return listings[vault] < maxListingsUnderLoad || !underLoad && listings[vault] < maxListings
	}
	// The sweep comes last, so once a vault is among these, its other due secrets have been seen.
	var beingListed []string
	for {
		limit, fullVaults := p.queryLimit(), slices.DeleteFunc(slices.Collect(maps.Keys(listings)), hasRoom)
		due, err := t.store.DueSecrets(ctx, time.Now(), limit, slices.Concat(fullVaults, beingListed))
		if err != nil {
			return time.Time{}, err
		}
		for _, secret := range due.Units {
			id, vault := secret.Key, secret.Key.Vault()
			if p.busy[id] || p.full() || !hasRoom(vault) || slices.Contains(beingListed, vault) {
				continue
			}
			stepCtx := WithPriority(stepCtx, secret.Priority)
			if secret.Priority == record.Routine && sweeps.goesFirst(stepCtx, p, vault) {
				beingListed = append(beingListed, vault)
				continue
			}
			listings[vault]++
			p.start(stepCtx, id, func(ctx context.Context) error { return t.listSecret(ctx, id) })
		}
		if len(due.Units) < limit || p.full() {
			if len(fullVaults) > 0 {
				pause(ctx, backlogPause)
			}
			return due.Next, nil
		}
	}
}

// startWorkspaces starts a step for each workspace that is due. A step that calls HCP Terraform begins only when the rate
// limit has room for it. Work therefore waits in the database, in the order of priority, and a step that has begun is not
// held up by many others.
func (t *Term) startWorkspaces(ctx, stepCtx context.Context, p *pool[string]) (time.Time, error) {
	p.releaseFinished()
	due, err := t.store.DueWorkspaces(ctx, time.Now(), p.queryLimit(), t.limits.MaxRuns)
	if err != nil {
		return time.Time{}, err
	}
	for _, workspace := range due.Units {
		if p.busy[workspace.Key] || p.full() {
			continue
		}
		step, stepCtx := &workspaceStep{Term: t, key: workspace.Key}, WithPriority(stepCtx, workspace.Priority)
		if workspace.Priority == record.Deciding {
			p.start(stepCtx, step.key, step.decide)
			continue
		}
		if wait := t.terraform.Admit(workspace.Priority == record.Urgent); wait > 0 {
			return schedule.Sooner(due.Next, time.Now().Add(wait)), nil
		}
		p.start(stepCtx, step.key, step.run)
		// More workspaces may be due than the query returned.
		p.wake.send()
	}
	return due.Next, nil
}
