package httpapi

import (
	"context"
	"net/http"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
	"github.com/wobump/wobump/internal/store"
)

func (a *access) listUses(w http.ResponseWriter, r *http.Request) error {
	sel, page, err := a.readList(r, "status", "missed", "search", "secret", "workspace", "count")
	if err != nil {
		return err
	}
	q := store.UseQuery{Selector: sel}
	if q.Words, err = readSearch(r.URL.Query().Get("search")); err != nil {
		return err
	}
	if q.Missed, err = readFlag(r, "missed"); err != nil {
		return err
	}
	if q.Statuses, err = readChoices[code.UseStatus](r, "status", api.UseStatus.Valid, "bound, unbound, no_counter, in_state, ignored or unread"); err != nil {
		return err
	}
	found, err := a.sees.Uses(r.Context(), q, page)
	if err != nil {
		return err
	}
	lacking, err := a.sees.LackingBindings(r.Context(), found.Items)
	if err != nil {
		return err
	}
	shown := each(found.Items, showUse)
	for i, use := range found.Items {
		if lacking[use.ID] {
			shown[i].SuggestedBinding = suggestBinding(use)
		}
	}
	return reply(w, http.StatusOK, api.UsePage{
		Uses: shown, PreviousCursor: previousCursor(found.Previous), NextCursor: nextCursor(found.Next), Count: showCount(found.Count),
	})
}

// consumers has what some secrets' rotations do not reach, and what the caller does not see of them.
type consumers struct {
	missed map[ref.Secret]store.MissedUses
	hidden map[ref.Secret]store.Hidden
}

func (a *access) consumersOf(ctx context.Context, secrets []ref.Secret) (c consumers, err error) {
	if c.missed, err = a.sees.Missed(ctx, secrets...); err == nil {
		c.hidden, err = a.sees.Hidden(ctx, secrets...)
	}
	return c, err
}

func secretOf(r *record.Rotation) ref.Secret { return r.Settings.Secret }

// showRotations looks up the consumers of all the rotations at once.
func (a *access) showRotations(ctx context.Context, rotations ...*record.Rotation) ([]api.Rotation, error) {
	c, err := a.consumersOf(ctx, each(rotations, secretOf))
	operates := a.caller.Scope(auth.Operator)
	return each(rotations, func(r *record.Rotation) api.Rotation {
		shown, hidden := showRotation(r, c.missed[secretOf(r)]), c.hidden[secretOf(r)]
		shown.Message, shown.OutOfScope = record.MessageWithin(a.sees.Scope(), r.Reason, r.Message), r.Request.LeftOut+hidden.MissedUses
		shown.ViewOnly = !operates.Covers(r.Workspace)
		if r.Settings.Produces() {
			shown.OutOfScope += hidden.Bindings
		}
		return shown
	}), err
}

// showBindings looks up the consumers of all the bindings at once.
func (a *access) showBindings(ctx context.Context, views ...*status.View) ([]api.Binding, error) {
	freezesOn, err := a.sees.FreezesOn(ctx)
	if err != nil {
		return nil, err
	}
	c, err := a.consumersOf(ctx, each(views, func(v *status.View) ref.Secret { return v.Settings.Secret }))
	operates := a.caller.Scope(auth.Operator)
	return each(views, func(v *status.View) api.Binding {
		shown, hidden := showBinding(v, c.missed[v.Settings.Secret]), c.hidden[v.Settings.Secret]
		shown.Message, shown.OutOfScope = record.MessageWithin(a.sees.Scope(), reason.Code(shown.Reason), shown.Message), hidden.Bindings+hidden.MissedUses
		shown.ViewOnly, shown.FreezeIDs = !operates.Covers(v.Workspace), freezesOn(v.Workspace)
		return shown
	}), err
}
