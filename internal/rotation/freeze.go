package rotation

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
)

// MaxFreezes is how many may be in force, since every step of a rotation reads them all.
const MaxFreezes = 500

// A Freeze keeps wobump from changing some workspaces. It holds the bump as well as the run, since
// a bumped variable would ride along with anybody's next apply.
type Freeze struct {
	// ID sorts by the time of creation.
	ID string `json:"id"`
	// Workspace is a ws- id, or a name in which * stands for any text.
	Workspace WorkspaceRef `json:"workspace"`
	// Until is zero if it lasts until somebody ends it.
	Until     time.Time `json:"until,omitzero"`
	Reason    string    `json:"reason"`
	Actor     string    `json:"actor"`
	CreatedAt time.Time `json:"created_at"`
}

// An Override lets a rotation pass the freezes that were in force when an admin asked for it.
type Override struct {
	Actor  string `json:"actor"`
	Reason string `json:"reason"`
	// UpTo is the id of the newest of them.
	UpTo string `json:"up_to"`
	// WholeSecret is set if the admin named no workspace, and so meant a producer's consumers too.
	WholeSecret bool `json:"whole_secret,omitempty"`
}

// Freeze starts one. A zero until is no end.
func (l *Ledger) Freeze(workspace WorkspaceRef, until time.Time, req Request) (*Freeze, error) {
	if len(l.Freezes) >= MaxFreezes {
		return nil, StateError(fmt.Sprintf("There are %d freezes, which is the limit. End some; one with a * can stand for many.", MaxFreezes))
	}
	f := &Freeze{ID: l.NewID(), Workspace: workspace, Until: until.UTC(), Reason: req.Reason, Actor: req.Actor, CreatedAt: l.Now}
	l.Freezes = append(l.Freezes, f)
	l.record(Entry{
		Actor: req.Actor, ManualReason: req.Reason, Action: FreezeStarted, Message: "Frozen " + f.until() + ".",
		FreezeID: f.ID, Workspace: workspace, Until: f.Until,
	})
	return f, nil
}

// Unfreeze ends a freeze, or returns ErrNotFound.
func (l *Ledger) Unfreeze(id string, req Request) error {
	i := slices.IndexFunc(l.Freezes, func(f *Freeze) bool { return f.ID == id })
	if i < 0 {
		return ErrNotFound
	}
	l.record(Entry{Actor: req.Actor, Action: FreezeEnded, FreezeID: id, Workspace: l.Freezes[i].Workspace})
	l.Freezes = slices.Delete(l.Freezes, i, i+1)
	return nil
}

// freezeOver returns the one that ends last, of the freezes on a workspace that an override does not pass.
func (l *Ledger) freezeOver(h Home, passed Override) (last *Freeze) {
	for _, f := range l.Freezes {
		if f.ID > passed.UpTo && f.Workspace.Covers(h) && (last == nil || f.outlasts(last)) {
			last = f
		}
	}
	return last
}

func (l *Ledger) freezeOf(r *Rotation) *Freeze { return l.freezeOver(r.Home, r.Override) }

func (l *Ledger) frozen(r *Rotation) bool { return l.freezeOf(r) != nil }

func (f *Freeze) outlasts(other *Freeze) bool {
	return !other.Until.IsZero() && (f.Until.IsZero() || f.Until.After(other.Until))
}

func (f *Freeze) until() string {
	if f.Until.IsZero() {
		return "until somebody ends the freeze"
	}
	return "until " + phrase.Time(f.Until)
}

func (f *Freeze) alarm(next *alarm) {
	if !f.Until.IsZero() {
		next.set(f.Until)
	}
}

// hold makes the freeze the one that a rotation waits for, and returns how to show that.
func (f *Freeze) hold(r *Rotation) *Showing {
	r.FreezeID = f.ID
	meaning := "The vault has a new version and the workspace still has the old one, so the two disagree."
	switch {
	case r.Torn:
		meaning = "A run has sent only a part of the renewal, so the vault and the server may disagree."
	case r.Settings.Produces():
		meaning = "The secret is not being renewed."
	case r.Trigger == ByHand:
		meaning = "Nothing has been sent, so if the secret has changed, the vault and the workspace disagree."
	}
	return deferred(r, Frozen, fmt.Sprintf("%s The workspace is frozen %s (%s: %q). To go ahead, end the freeze, or have an admin rotate with override_freeze.",
		meaning, f.until(), f.Actor, f.Reason))
}

// override lets a binding pass. That takes in its earlier bumps, which the next run carries anyway.
func (l *Ledger) override(b *Binding, o Override) {
	for _, r := range l.rotationsOf(b.ID) {
		if o.UpTo < r.Override.UpTo {
			continue
		}
		r.Override = o
		entry := r.entry(Request{Actor: o.Actor, Reason: o.Reason}, FreezeOverridden, "")
		if i := slices.IndexFunc(l.Freezes, func(f *Freeze) bool { return f.ID <= o.UpTo && f.Workspace.Covers(r.Home) }); i >= 0 {
			entry.FreezeID = l.Freezes[i].ID
		}
		// A workspace whose name is not known yet may turn out to be frozen.
		if entry.FreezeID != "" || r.Home.Name == "" {
			l.record(entry)
		}
	}
}

// stoppable reports whether a freeze can keep our run from being applied, or has.
func (run *Run) stoppable() bool {
	unapplied := run.Phase == PhaseDiscarded || run.Phase != PhaseApplying && !run.Phase.Final()
	return unapplied && (!run.Approved || run.Ending != "") && run.Outage == nil
}
