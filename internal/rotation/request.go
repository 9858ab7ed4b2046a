package rotation

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/start"
)

// Rotate opens a manual rotation of the loaded bindings, whether or not their secrets have changed.
// It takes over a rotation that has not raised the counter yet, so that the two share a bump.
func (tx *Transaction) Rotate(req manual.Request) ([]*record.Rotation, error) {
	var rotations []*record.Rotation
	bindings, leftOut := manual.Bindings(&tx.Rows, req)
	for _, b := range bindings {
		r := tx.UnbumpedOf(b.ID)
		if r == nil {
			r = tx.Open(b, record.Cause{Trigger: record.ByHand, Actor: req.Actor, Version: tx.Secrets[b.Settings.Secret].Newest, Message: "A person asked for a rotation."})
		}
		tx.begin(r)
		r.Trigger, r.Actor, r.ManualReason = record.ByHand, req.Actor, req.Reason
		tx.release(r, req, record.RotationRequested)
		r.Request.Urgent = true
		// A request for some workspaces does not make up for what an earlier one has left out.
		if req.WholeSecret || leftOut > r.Request.LeftOut {
			r.Request.LeftOut = leftOut
		}
		if b.Settings.Produces() {
			r.Request.Reach = cmp.Or(req.Reach(), r.Request.Reach)
		}
		if req.OverrideFreeze && len(tx.Freezes) > 0 {
			tx.override(b, record.Override{Actor: req.Actor, Reason: req.Reason, UpTo: tx.Freezes[len(tx.Freezes)-1].ID, Reach: req.Reach()})
		}
		// The reply shows a freeze at once, since the caller may be in a hurry.
		if frozen := start.FreezeDelay(&tx.Rows, r); frozen != nil {
			tx.delay(r, frozen)
		}
		rotations = append(rotations, r)
	}
	if len(rotations) == 0 {
		return nil, record.ErrNotFound
	}
	return rotations, nil
}

// Retry tries a rotation again.
func (u *WorkspaceUnit) Retry(r *record.Rotation, req manual.Request) error {
	if err := manual.CanRetry(&u.WorkspaceRows, r, req); err != nil {
		return err
	}
	if u.IsMember(r) {
		// The cause may have been mended, which a poll will show.
		u.Run.PollAt, u.Run.Outage, u.Run.Blocked = u.Now, nil, ""
		u.Tx.Record(entryOf(r, req, record.RotationRetried, ""))
		if req.Targeted {
			u.targetRun(r, req)
		}
		return nil
	}
	if r.State == record.Failed || r.State == record.Running {
		r.Bump.NeedsNewTarget, r.Bump.Apply, r.Errors = true, nil, 0
	}
	u.Tx.release(r, req, record.RotationRetried)
	return nil
}

// targetRun lets our run be replaced with a targeted one, which takes the consent of all its rotations. They share a
// workspace, so whoever may retry one of them may retry them all.
func (u *WorkspaceUnit) targetRun(asked *record.Rotation, req manual.Request) {
	if !asked.Request.Targeted {
		asked.Request.Targeted = true
		limitReach(asked, req)
	}
	for _, r := range u.Members() {
		if r.AllowsTargeting() {
			continue
		}
		// The person has not asked about this secret, so the targeting must not pass on to its consumers.
		r.Request.Targeted, r.Request.Reach = true, record.Reach{}
		u.Tx.Record(entryOf(r, req, record.RotationRetried, fmt.Sprintf("The targeted retry of rotation %s covers this rotation too, because they share a run.", asked.ID)))
	}
}

// limitReach keeps an earlier request's reach from carrying a person's targeting beyond their workspaces.
func limitReach(r *record.Rotation, req manual.Request) {
	if req.Targeted && !req.Scope.Unlimited() && r.Request.Reach != (record.Reach{}) {
		r.Request.Reach = record.ReachOf(req.Scope)
	}
}

// release frees a rotation from whatever waited for a person, and makes fresh checks due. It frees the
// binding's other such rotations too, since taking a bump back can leave several.
func (tx *Transaction) release(asked *record.Rotation, req manual.Request, action record.Action) {
	tx.Bindings[asked.BindingID].CheckedAt = time.Time{}
	tx.ListSoon(asked.Settings.Secret, record.Urgent, tx.Now)
	for _, r := range tx.LiveOf(asked.BindingID) {
		if r != asked && !r.NeedsPerson() {
			continue
		}
		r.Request = record.ManualRequest{
			At: tx.Now, Targeted: req.Targeted, Urgent: r.Request.Urgent && r.Unbumped(), Reach: r.Request.Reach, LeftOut: r.Request.LeftOut,
		}
		limitReach(r, req)
		r.PlanErrored = r.PlanErrored && req.Targeted
		liftDiscard(r)
		next := record.Progress{State: record.Pending, Reason: reason.Checking, Message: start.Checking}
		if r.Bump != nil {
			next.State, next.Reason = record.Running, reason.Retrying
			r.Bump.RetryAt, r.Override, r.OtherOverrides = time.Time{}, record.Override{}, nil
		}
		tx.Move(r, next, req, action)
	}
}

// Cancel stops a rotation before it has raised the counter.
func (tx *Transaction) Cancel(r *record.Rotation, req manual.Request) error {
	if err := manual.CanCancel(r); err != nil {
		return err
	}
	outcome := "The secret was not sent to the workspace. To send it: " + r.Settings.RotateCommand("send the canceled change")
	if r.Settings.Produces() {
		outcome = "The secret was not renewed. To create a new password: " + r.Settings.RotateCommand("renew after all")
	}
	tx.Drop(r, record.Progress{State: record.Canceled, Message: "Canceled by " + req.Actor + ". " + outcome}, req)
	return nil
}

// Freeze starts a freeze. A zero until is no end.
func (tx *Transaction) Freeze(workspace ref.Workspace, until time.Time, req manual.Request) (*record.Freeze, error) {
	if err := manual.MayFreeze(workspace, req); err != nil {
		return nil, err
	}
	if len(tx.Freezes) >= record.MaxFreezes {
		return nil, record.StateError(fmt.Sprintf("There are already %d freezes, which is the limit. End some with wobump unfreeze. One freeze with a * in its workspace can replace many.", record.MaxFreezes))
	}
	return tx.freeze(workspace, until, req), nil
}

// FreezeForStart starts the freeze of --frozen, unless it stands. No limit applies, since the server
// would not start, and nobody could end another.
func (tx *Transaction) FreezeForStart() {
	if !slices.ContainsFunc(tx.Freezes, func(f *record.Freeze) bool { return f.Actor == ref.ActorConfig }) {
		tx.freeze(ref.Every, time.Time{}, manual.Request{Actor: ref.ActorConfig, AdminOf: ref.Everywhere(), Reason: "The server was started with --frozen."})
	}
}

func (tx *Transaction) freeze(workspace ref.Workspace, until time.Time, req manual.Request) *record.Freeze {
	f := &record.Freeze{ID: tx.NewID(), Workspace: workspace, Until: until.UTC(), Reason: req.Reason, Actor: req.Actor, CreatedAt: tx.Now, ByAdmin: req.AdminOf.Includes(workspace)}
	tx.Freezes = append(tx.Freezes, f)
	tx.Record(record.Entry{
		Actor: req.Actor, ManualReason: req.Reason, Action: record.FreezeStarted, Message: "Frozen " + f.Lasts() + ".",
		FreezeID: f.ID, Workspace: workspace, Until: f.Until,
	})
	return f
}

// Unfreeze ends a freeze.
func (tx *Transaction) Unfreeze(id string, req manual.Request) error {
	i := slices.IndexFunc(tx.Freezes, func(f *record.Freeze) bool { return f.ID == id })
	if i < 0 {
		return record.ErrNotFound
	}
	if err := manual.MayEnd(tx.Freezes[i], req); err != nil {
		return err
	}
	tx.Record(record.Entry{Actor: req.Actor, ManualReason: req.Reason, Action: record.FreezeEnded, FreezeID: id, Workspace: tx.Freezes[i].Workspace})
	tx.Freezes = slices.Delete(tx.Freezes, i, i+1)
	return nil
}

// override lets all of a binding's rotations pass, since the next run carries its earlier bumps too.
func (tx *Transaction) override(b *record.Binding, o record.Override) {
	for _, r := range tx.LiveOf(b.ID) {
		if r.TakeOverride(o); r.Override != o {
			continue
		}
		entry := entryOf(r, manual.Request{Actor: o.Actor, Reason: o.Reason}, record.FreezeOverridden, "")
		if i := slices.IndexFunc(tx.Freezes, func(f *record.Freeze) bool { return f.ID <= o.UpTo && f.Workspace.Covers(r.Workspace) }); i >= 0 {
			entry.FreezeID = tx.Freezes[i].ID
		}
		// A workspace whose name is not known yet may turn out to be frozen.
		if entry.FreezeID != "" || r.Workspace.Name == "" {
			tx.Record(entry)
		}
	}
}
