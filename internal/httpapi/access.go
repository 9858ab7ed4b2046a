package httpapi

import (
	"fmt"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/store"
)

// An access is all that a handler of /v1 can reach. It holds no [Service] and no [store.Store], so a handler reads only
// through the caller's view. The engine changes nothing outside a request's scope, which only [access.request] fills.
type access struct {
	caller auth.Caller
	// role is the one that the request needs.
	role auth.Role
	// sees holds the workspaces in which the caller has any role.
	sees   store.View
	engine *engine.Engine

	settings      config.Scope
	sweepInterval time.Duration
}

// as admits to a route of /v1 the callers that have a role in any workspace.
func (s *Service) as(needed auth.Role, handler func(*access, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.apiCaller(r)
		if err != nil {
			return err
		}
		note(r, zap.String("actor", caller.Name))
		a := &access{
			caller: caller, sees: s.Store.Within(caller.Scope(auth.Viewer)), engine: s.Engine,
			settings: config.Scope{Cloud: s.Cloud, Organizations: s.Organizations, Defaults: *s.defaults.Load()}, sweepInterval: s.SweepInterval,
		}
		if err := a.require(needed); err != nil {
			return err
		}
		return handler(a, w, r)
	})
}

// require limits the request's changes to the workspaces in which the caller has a role, and refuses if there are none.
func (a *access) require(needed auth.Role) error {
	switch role := a.caller.Role(); {
	case role == 0:
		return refuse(http.StatusForbidden, fmt.Sprintf("This request needs the %s role, but the token has none of the app roles viewer, operator and admin, "+
			"and no role from api.entra.roles. Assign the role in wobump's enterprise application in Entra, then get a new token.", needed))
	case !role.Allows(needed):
		return refuse(http.StatusForbidden, fmt.Sprintf("This request needs the %s role, but the token has the %s role. Use another token, or ask an admin.", needed, role))
	}
	a.role = needed
	return nil
}

// request returns one that the engine carries out only where the caller has the role that is needed.
func (a *access) request(reason string) manual.Request { return a.requestAs(a.role, reason) }

func (a *access) requestAs(role auth.Role, reason string) manual.Request {
	return manual.Request{Actor: a.caller.Name, Reason: reason, Scope: a.caller.Scope(role), AdminOf: a.caller.Scope(auth.Admin)}
}

func (a *access) getCaller(w http.ResponseWriter, _ *http.Request) error {
	spell := func(scope ref.Scope) []string { return each(scope, a.settings.Organizations.Spell) }
	shown := api.Caller{Name: a.caller.Name, Role: api.Role(a.caller.Role().String()), Organizations: a.settings.Organizations}
	for _, grant := range a.caller.Grants {
		shown.Roles = append(shown.Roles, api.CallerRole{Role: api.Role(grant.Role.String()), Workspaces: spell(grant.Workspaces)})
	}
	if scope := a.sees.Scope(); !scope.Unlimited() {
		shown.Workspaces = spell(lists.Union(scope))
	}
	return reply(w, http.StatusOK, shown)
}
