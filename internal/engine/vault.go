package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// secretsPerCommit bounds a transaction of a vault's sweep, so that other writes do not wait long for it.
const secretsPerCommit = 256

// vaultSweeps decides when a vault's list goes before the sweep of its secrets. Only the secrets' loop calls its methods.
// Nothing of it is stored, since a term that knows nothing loses one try at each vault's list, and no change.
type vaultSweeps struct {
	*Term
	// candidates are by vault, as they were at countedAt.
	candidates map[string]listing.Candidates
	countedAt  time.Time
	// tried has an entry for each vault whose list has been tried. While the vault's step runs, the entry belongs to it.
	tried map[string]*listing.Vault
}

func newVaultSweeps(t *Term) *vaultSweeps {
	return &vaultSweeps{Term: t, tried: map[string]*listing.Vault{}}
}

// goesFirst reports whether the sweep of a vault's secrets must wait for the vault's list, and starts that if need be.
func (v *vaultSweeps) goesFirst(ctx context.Context, p *pool[ref.Secret], vault string) bool {
	unit := ref.Secret(vault + "/") // No secret has an empty name.
	if p.busy[unit] {
		return true
	}
	v.count(ctx)
	candidates, tried := v.candidates[vault], cmp.Or(v.tried[vault], &listing.Vault{})
	if !tried.WorthListing(candidates, time.Now()) {
		return false
	}
	v.tried[vault] = tried
	p.start(ctx, unit, func(ctx context.Context) error { return v.sweepVault(ctx, vault, candidates, tried) })
	return true
}

// count finds the candidates of all vaults at once. That lasts for half an interval, since a secret that settles later is not
// swept before then. An old count can cost calls, but hides no change.
func (v *vaultSweeps) count(ctx context.Context) {
	now := time.Now()
	if now.Sub(v.countedAt) < v.limits.SweepInterval/2 {
		return
	}
	settled, err := v.store.SettledSecrets(ctx)
	if err != nil {
		v.log.Warn("the secrets of each vault could not be counted", zap.Error(err))
		return
	}
	v.candidates, v.countedAt = listing.ByVault(settled), now
}

// sweepVault lists a vault, and puts off the sweep of the secrets that it shows unchanged. A failure is not stored: the
// secrets stay due, and their own listings show whether anything is amiss.
func (t *Term) sweepVault(ctx context.Context, vault string, c listing.Candidates, tried *listing.Vault) error {
	list := t.listVault(ctx, vault, c)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case list.Failure != nil:
		t.log.Warn("listing the vault failed, so wobump checks its secrets one by one", zap.String("vault", vault), zap.Error(list.Failure))
	case list.TooLong:
		t.log.Info("listing the whole vault saves no calls, so wobump checks its secrets one by one", zap.String("vault", vault))
	}
	var next time.Time
	*tried, next = listing.Tried(vault, list, time.Now(), t.limits.SweepInterval)
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(list.Entries)), secretsPerCommit) {
		var committed *rotation.Transaction
		err := t.store.UpdateVault(ctx, ids, func(u *rotation.VaultUnit) {
			u.Listed(list, next)
			t.announce(u.Tx)
			committed = u.Tx
		})
		if err != nil {
			return err
		}
		t.committed(committed)
	}
	return nil
}

// listVault takes at most an interval. It starts over once after a temporary failure, since giving up costs a listing of each secret.
func (t *Term) listVault(ctx context.Context, vault string, c listing.Candidates) listing.VaultList {
	ctx, cancel := context.WithTimeout(ctx, t.limits.SweepInterval)
	defer cancel()
	list := listing.VaultList{Began: time.Now(), Entries: remote.VaultPage{}}
	read := func() {
		for page, err := range t.vault.Secrets(ctx, vault) {
			if !list.Add(c, page, failureIn(err)) {
				return
			}
		}
	}
	if read(); list.Failure != nil && list.Failure.Temporary() {
		pause(ctx, list.Failure.Backoff(1))
		read()
	}
	return list
}
