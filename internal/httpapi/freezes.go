package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/store"
)

// maxFreezeYears catches a slip in the year. A freeze without an end needs no until.
const maxFreezeYears = 10

func (a *access) createFreeze(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody[api.FreezeRequest](w, r, "workspace, until (an RFC 3339 time in quotes) and reason")
	if err != nil {
		return err
	}
	workspace, err := a.settings.Organizations.ParsePattern(*cmp.Or(body.Workspace, new("*")))
	if err != nil {
		return badField("workspace", "workspace: "+err.Error()+". In a name, * stands for any text, and is the only wildcard.")
	}
	until, now := *cmp.Or(body.Until, &time.Time{}), time.Now()
	reason, err := readReason(body.Reason)
	switch {
	case err != nil:
		return err
	case reason == "":
		return badRequest("Give a reason, for the audit trail.")
	case body.Until != nil && (!until.After(now) || until.After(now.AddDate(maxFreezeYears, 0, 0))):
		return badField("until", "until must be in the future, and at most ten years from now. For a freeze that lasts until somebody ends it, leave until out.")
	}
	// The workspaces are read first, so that no error is returned for a freeze that has begun.
	bound, err := a.sees.Workspaces(r.Context())
	if err != nil {
		return err
	}
	f, err := a.engine.Freeze(r.Context(), workspace, until, a.request(reason))
	if err != nil {
		return err
	}
	note(r, zap.String("freeze_id", f.ID))
	return reply(w, http.StatusCreated, a.showFreeze(store.CoveringFreeze{Freeze: f, Workspaces: len(lists.Keep(bound, f.Workspace.Covers))}))
}

func (a *access) endFreeze(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody[api.EndFreezeRequest](w, r, "reason")
	if err != nil {
		return err
	}
	reason, err := readReason(body.Reason)
	if err != nil {
		return err
	}
	visible, err := a.sees.Freezes(r.Context())
	if err != nil {
		return err
	}
	id := chi.URLParam(r, "id")
	if err = record.ErrNotFound; slices.ContainsFunc(visible, func(f store.CoveringFreeze) bool { return f.ID == id }) {
		err = a.engine.Unfreeze(r.Context(), id, a.request(reason))
	}
	switch {
	case errors.Is(err, record.ErrNotFound):
		return refuse(http.StatusNotFound, "No freeze with this id is in force. List the freezes with GET /v1/freezes, or run: wobump freeze --list")
	case err != nil:
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (a *access) listFreezes(w http.ResponseWriter, r *http.Request) error {
	if r.URL.RawQuery != "" {
		return badRequest("This list takes no query parameters, because it has every freeze in force. Remove the query.")
	}
	freezes, err := a.sees.Freezes(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, api.FreezeList{Freezes: each(freezes, a.showFreeze)})
}

func (a *access) showFreeze(f store.CoveringFreeze) api.Freeze {
	shown := api.Freeze{
		ID: f.ID, Workspace: a.settings.Organizations.Spell(f.Workspace), WorkspaceCount: f.Workspaces,
		Reason: f.Reason, Actor: f.Actor, ByAdmin: f.ByAdmin, CreatedAt: f.CreatedAt,
		ViewOnly: manual.MayEnd(f.Freeze, a.requestAs(auth.Operator, "")) != nil,
	}
	if !f.Until.IsZero() {
		shown.Until = &f.Until
	}
	return shown
}
