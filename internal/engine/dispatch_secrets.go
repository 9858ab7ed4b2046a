package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// maxListings is how many of one vault's secrets are listed at once, so that a vault which hangs leaves steps for the
	// others. The lower limit applies once half of all steps are taken.
	maxListings          = 16
	maxListingsUnderLoad = 2

	// A query that leaves a vault out must still skip each of its due secrets. So the next such query waits, and
	// longer if this one has found nothing to start.
	skipPause     = 20 * time.Millisecond
	idleSkipPause = 250 * time.Millisecond
)

// A secretDispatch is the state of the secrets' loop.
type secretDispatch struct {
	*Term
	pool   *pool[ref.Secret]
	sweeps *vaultSweeps
	// listings counts the steps under way, by vault.
	listings map[string]int
	// skipAt is when a query may next leave vaults out.
	skipAt time.Time
}

// round starts a listing of each secret that is due, within its vault's limit. A secret that is due only for the
// sweep waits while its vault is listed.
func (d *secretDispatch) round(ctx, stepCtx context.Context) (time.Time, error) {
	d.pool.releaseFinished()
	d.listings = map[string]int{}
	for id := range d.pool.busy {
		d.listings[id.Vault()]++
	}
	skipped, wait := map[string]bool{}, idleSkipPause
	for {
		limit, busy := d.pool.queryLimit(), len(d.pool.busy)
		due, err := d.store.DueSecrets(ctx, time.Now(), limit, slices.Collect(maps.Keys(skipped)))
		if err != nil {
			return time.Time{}, err
		}
		skips := len(skipped) > 0
		for _, secret := range due.Units {
			// The sweep comes last, so once a vault is skipped for its list, its other due secrets have been seen.
			if vault := secret.Key.Vault(); !skipped[vault] && !d.pool.full() && !d.start(stepCtx, secret) {
				skipped[vault] = true
			}
		}
		if skips && len(d.pool.busy) > busy {
			wait = skipPause
		}
		switch {
		case len(due.Units) < limit || d.pool.full():
			if skips {
				d.skipAt = time.Now().Add(wait)
			}
			return due.Next, nil
		case len(skipped) > 0 && time.Now().Before(d.skipAt):
			return schedule.Sooner(due.Next, d.skipAt), nil
		}
	}
}

// start reports false if the secret must wait for its vault.
func (d *secretDispatch) start(ctx context.Context, secret Unit[ref.Secret]) bool {
	id, vault := secret.Key, secret.Key.Vault()
	ctx = WithPriority(ctx, secret.Priority)
	switch {
	case d.pool.busy[id]:
		return true
	case !d.hasRoom(vault), secret.Priority == record.Routine && d.sweeps.goesFirst(ctx, d.pool, vault):
		return false
	}
	d.listings[vault]++
	d.pool.start(ctx, id, func(ctx context.Context) error { return d.listSecret(ctx, id) })
	return true
}

func (d *secretDispatch) hasRoom(vault string) bool {
	underLoad := len(d.pool.busy) >= maxSteps/2
	return d.listings[vault] < maxListingsUnderLoad || !underLoad && d.listings[vault] < maxListings
}
