package httpapi

import (
	"context"
	"net/http"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
	"github.com/wobump/wobump/internal/store"
)

func (s *Service) listUses(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	sel, page, err := s.readList(r, "status", "missed", "search", "secret", "workspace")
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
	found, err := s.Store.Uses(r.Context(), q, page)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.UsePage{Uses: each(found.Items, showUse), NextCursor: nextCursor(found.Next)})
}

// showRotations looks up the missed uses of all the rotations at once.
func (s *Service) showRotations(ctx context.Context, rotations ...*record.Rotation) ([]api.Rotation, error) {
	missed, err := s.Store.Missed(ctx, each(rotations, func(r *record.Rotation) ref.Secret { return r.Settings.Secret })...)
	return each(rotations, func(r *record.Rotation) api.Rotation { return showRotation(r, missed[r.Settings.Secret]) }), err
}

// showBindings looks up the missed uses of all the bindings at once.
func (s *Service) showBindings(ctx context.Context, views ...*status.View) ([]api.Binding, error) {
	missed, err := s.Store.Missed(ctx, each(views, func(v *status.View) ref.Secret { return v.Settings.Secret })...)
	return each(views, func(v *status.View) api.Binding { return showBinding(v, missed[v.Settings.Secret]) }), err
}
