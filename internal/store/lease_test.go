package store

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wobump/wobump/internal/leader"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

func oneHoldsTheLease(f *fixture) {
	var won atomic.Pointer[leader.Term]
	together(f.t, 10, func(i int) error {
		term, err := f.Claim(f.ctx, fmt.Sprint("replica ", i), time.Hour)
		switch {
		case errors.Is(err, leader.ErrNotLeading):
			return nil
		case err == nil && won.Swap(&term) != nil:
			return errors.New("two have won")
		}
		return err
	})
	first := *won.Load()
	check(f.t, f.Renew(f.ctx, first, time.Hour))

	// As after a claim whose reply was lost.
	second, err := f.Claim(f.ctx, first.Holder, time.Hour)
	check(f.t, err)
	equal(f.t, "renewing the term before", f.Renew(f.ctx, first, time.Hour), leader.ErrNotLeading)
	equal(f.t, "giving it up", f.Renew(f.ctx, first, 0), leader.ErrNotLeading)
	_, err = f.Claim(f.ctx, "another", time.Hour)
	equal(f.t, "claiming meanwhile", err, leader.ErrNotLeading)

	check(f.t, f.Renew(f.ctx, second, 0))
	third, err := f.Claim(f.ctx, "another", time.Hour)
	check(f.t, err)
	equal(f.t, "epochs", []int64{first.Epoch, second.Epoch, third.Epoch}, []int64{1, 2, 3})
}

func termThatIsOverWritesNothing(f *fixture) {
	f.configure(settingsOf("kv/db", "a"))
	check(f.t, f.AddHints(f.ctx, []remote.Hint{{Secret: "kv/db", Version: "1"}}))
	old, err := f.Claim(f.ctx, "stalled", 0)
	check(f.t, err)
	current, err := f.Claim(f.ctx, "successor", time.Hour)
	check(f.t, err)

	// The second is a term that a restored database has never heard of.
	for _, term := range []leader.Term{old, {Holder: old.Holder, Epoch: current.Epoch}} {
		l := f.Store.Leader(term)
		_, _, sorting := l.SortHints(f.ctx, rotation.TakeHints)
		for write, err := range map[string]error{
			"SortHints":       sorting,
			"UpdateAll":       l.UpdateAll(f.ctx, func(*rotation.Transaction) error { return nil }),
			"UpdateSecret":    l.UpdateSecret(f.ctx, "kv/db", func(*rotation.SecretUnit) {}),
			"UpdateWorkspace": l.UpdateWorkspace(f.ctx, "a", func(*rotation.WorkspaceUnit) {}),
			"WakeAll":         l.WakeAll(f.ctx),
			"Prune":           l.Prune(f.ctx, time.Now()),
		} {
			equal(f.t, write, err, leader.ErrNotLeading)
		}
	}
	f.Leader = f.Store.Leader(current)
	equal(f.t, "the successor's hints", f.sortAll(), []string{"1"})
}
