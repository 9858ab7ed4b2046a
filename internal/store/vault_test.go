package store

import (
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

func vaultsSecretsAreUpdatedTogether(f *fixture) {
	f.configure(settingsOf("kv/a", "one"), settingsOf("kv/b", "one"), settingsOf("kv/c", "two"), settingsOf("kv/other", "two"))
	_, err := f.rotate(engine.Selector{Workspace: "two"}, engine.Idempotency{}, "")
	check(f.t, err)
	now, settled := time.Now(), record.Settled{Versions: 3}

	check(f.t, f.UpdateVault(f.ctx, []ref.Secret{"kv/a", "kv/b", "kv/c", "kv/pruned"}, func(u *rotation.VaultUnit) {
		equal(f.t, "secrets", slices.Sorted(maps.Keys(u.Secrets)), []ref.Secret{"kv/a", "kv/b", "kv/c"})
		equal(f.t, "bindings and rotations", [2]int{len(u.Tx.Bindings), len(u.Tx.Rotations)}, [2]int{3, 1})
		u.Secrets["kv/a"].Status = record.SecretStatus{ListedAt: now, Settled: settled}
		u.Secrets["kv/b"].Status = record.SecretStatus{ListedAt: now}
		// A secret that is no longer bound has no next listing.
		*u.Secrets["kv/c"] = record.Secret{Status: u.Secrets["kv/a"].Status}
	}))

	got, err := f.SettledSecrets(f.ctx)
	check(f.t, err)
	equal(f.t, "settled", got, map[ref.Secret]record.Settled{"kv/a": settled})
}
