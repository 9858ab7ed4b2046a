package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// settingsOf returns the settings that count for some bumps. A shared counter is one bump, so these
// are the rotations' own and those of every binding on their counters.
func settingsOf(ws *record.WorkspaceRows, rotations []*record.Rotation) (all []binding.Settings) {
	for _, r := range rotations {
		all = append(all, r.Settings)
	}
	for _, b := range bindingsOf(ws, rotations) {
		all = append(all, b.Settings)
	}
	return all
}

// bindingsOf returns each binding on the rotations' counters once.
func bindingsOf(ws *record.WorkspaceRows, rotations []*record.Rotation) []*record.Binding {
	counters := map[string]bool{}
	for _, r := range rotations {
		counters[r.Settings.Counter.String()] = true
	}
	return lists.Keep(slices.Concat(ws.Configured(), ws.Unresolved), func(b *record.Binding) bool { return counters[b.Settings.Counter.String()] })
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
// the same. That ends when a person rotates such a binding, or its secret changes again.
func stoppedOn(ws *record.WorkspaceRows, rotations []*record.Rotation) []*record.Binding {
	return lists.Keep(bindingsOf(ws, rotations), func(b *record.Binding) bool {
		if b.Canceled == nil || b.Canceled.Reason == reason.BindingRemoved {
			return false
		}
		resumes := func(r *record.Rotation) bool { return r.ID > b.Canceled.RotationID && r.CausedAfter(time.Time{}) }
		return !slices.ContainsFunc(ws.LiveOf(b.ID), resumes)
	})
}

// digest sums up all that [Judge] reads and that people can change while the run waits.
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
