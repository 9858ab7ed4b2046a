package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// An Organization is one in HCP Terraform, with its own token and limits.
type Organization struct {
	Name      string
	Qualifier ref.Qualifier
	Terraform Terraform
	Reader    Reader
	MaxRuns   int
	// RateLimit is in calls a second.
	RateLimit float64
}

// KeepOrganizations fails if the first organization has become a further one, or the reverse, since the last start. The stored
// bindings and freezes with a bare name would then pass to a namesake in another organization. Call it before any other method.
func (e *Engine) KeepOrganizations(ctx context.Context) error {
	return e.store.UpdateOrganizations(ctx, func(isFirst map[string]bool) error {
		for _, o := range e.organizations {
			name, first := strings.ToLower(o.Name), o.Qualifier == ""
			if was, known := isFirst[name]; known && was != first {
				return fmt.Errorf("the organization %s has moved between terraform.organization and terraform.organizations, "+
					"so the names in this database would refer to other workspaces; move it back, or start with a new database", o.Name)
			}
			isFirst[name] = first
		}
		// One start with a wrong name must not fix that organization's place for good.
		maps.DeleteFunc(isFirst, func(name string, _ bool) bool {
			return !slices.ContainsFunc(e.organizations, func(o Organization) bool { return strings.EqualFold(o.Name, name) })
		})
		return nil
	})
}

// An organizationTerm does a term's work in one organization. It shares no loop, queue or client with the others, so
// that an outage there delays nothing elsewhere, and its token is used for no other's workspace.
type organizationTerm struct {
	*Term
	Organization
	// Each signal wakes one of its loops.
	workspacesDue, readingsDue, inquiriesDue, tokenDue, sweepDue signal
}

// organizationTerms has one for each organization that is configured, or that has work left in the database.
func (t *Term) organizationTerms(ctx context.Context) (terms []*organizationTerm, _ error) {
	stored, err := t.store.FurtherOrganizations(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the organizations: %w", err)
	}
	for _, q := range lists.Union(stored, t.qualifiers()) {
		terms = append(terms, &organizationTerm{
			Term: t, Organization: t.organization(q),
			workspacesDue: newSignal(), readingsDue: newSignal(), inquiriesDue: newSignal(), tokenDue: newSignal(), sweepDue: newSignal(),
		})
	}
	return terms, nil
}

func (e *Engine) qualifiers() (all []ref.Qualifier) {
	for _, o := range e.organizations {
		all = append(all, o.Qualifier)
	}
	return all
}

// organization returns the one with a qualifier, even if the configuration no longer has it.
func (e *Engine) organization(q ref.Qualifier) Organization {
	if i := slices.IndexFunc(e.organizations, func(o Organization) bool { return o.Qualifier == q }); i >= 0 {
		return e.organizations[i]
	}
	o := e.organizations[0]
	o.Name, o.Qualifier, o.Terraform, o.Reader = string(q), q, unconfigured{}, unconfigured{}
	return o
}

// limitsOf returns the limits of a workspace, as of the last reload and the last change of a credential.
func (e *Engine) limitsOf(workspaceKey string) record.Limits {
	limits, o := e.limits, e.organization(ref.Workspace(workspaceKey).Qualifier())
	limits.MaxRuns, limits.RateLimit = o.MaxRuns, o.RateLimit
	limits.IgnoreUses, limits.CredentialsSince = *e.ignoreUses.Load(), *e.credentialsSince.Load()
	return limits
}

// run starts the organization's loops. Its steps go on until stepCtx ends.
func (t *organizationTerm) run(ctx, stepCtx context.Context, work *sync.WaitGroup) {
	workspaces := newPool[string](work, t.log, t.workspacesDue)
	work.Go(func() {
		t.loop(ctx, t.workspacesDue, func(ctx context.Context) (time.Time, error) { return t.startWorkspaces(ctx, stepCtx, workspaces) })
	})
	t.runBackground(WithPriority(ctx, record.Routine), work)
}

// wakeOrganizations wakes them all, since a change in one can free a consumer in another.
func (t *Term) wakeOrganizations(context.Context) (time.Time, error) {
	for _, o := range t.inOrganizations {
		o.workspacesDue.send()
	}
	return time.Time{}, nil
}

func (t *organizationTerm) newStep(key string) *workspaceStep {
	return &workspaceStep{organizationTerm: t, key: key}
}
