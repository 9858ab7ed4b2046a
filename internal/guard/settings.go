package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// settingsOf returns the settings that count for some bumps. A shared counter is one bump, so these
// are the rotations' own and those of every binding on their counters.
func settingsOf(ws *record.WorkspaceRows, rotations []*record.Rotation) (all []binding.Settings) {
	for _, r := range rotations {
		all = append(all, r.Settings)
	}
	for _, b := range ws.SentBy(func(*record.Binding) bool { return true }, rotations...) {
		all = append(all, b.Settings)
	}
	return all
}

// strictestApply returns settings with manual rather than guarded, and guarded rather than always.
func strictestApply(ws *record.WorkspaceRows, counted []*record.Rotation) binding.Settings {
	all := settingsOf(ws, counted)
	for _, mode := range []binding.ApplyMode{binding.ApplyManual, binding.ApplyGuarded} {
		if i := slices.IndexFunc(all, func(s binding.Settings) bool { return s.Apply == mode }); i >= 0 {
			return all[i]
		}
	}
	return binding.Settings{Apply: binding.ApplyAlways}
}

// stoppedOn returns the bindings whose change a person has stopped, and which these bumps would send all
// the same. A later request or a later version of such a binding's secret lets it go on.
func stoppedOn(ws *record.WorkspaceRows, rotations []*record.Rotation) []*record.Binding {
	return ws.SentBy(func(b *record.Binding) bool {
		return b.Stopped() && !slices.ContainsFunc(ws.LiveOf(b.ID), func(r *record.Rotation) bool { return r.CausedAfter(b.Canceled.StoppedAt) })
	}, rotations...)
}

// SentAfterStop returns the stopped bindings whose refused version a run has sent all the same, as it
// landed a rotation. Nothing is left to hold for them.
func SentAfterStop(ws *record.WorkspaceRows, landed *record.Rotation, run remote.Run) []*record.Binding {
	return ws.SentBy(func(b *record.Binding) bool { return b.Stopped() && run.BeganAt().After(b.Canceled.StoppedAt) }, landed)
}

// digest sums up the settings that [Judge] reads, which people can change while the run waits.
func digest(ws *record.WorkspaceRows) string {
	carried, sum := ws.Undelivered(), sha256.New()
	for _, s := range settingsOf(ws, carried) {
		_, _ = fmt.Fprintln(sum, s.BindingID(), s.Terms())
	}
	for _, b := range stoppedOn(ws, carried) {
		_, _ = fmt.Fprintln(sum, b.ID)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
