package preflight

import (
	"context"
	"fmt"

	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/history"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// inquiriesAtOnce is enough to read plans while one workspace waits for its list of runs, and keeps few plans in memory.
const inquiriesAtOnce = 4

// listSecrets lists each secret once, however many uses it has.
func (d Discovery) listSecrets(ctx context.Context, all []*discovered) {
	var uses []*discover.Use
	for _, w := range all {
		uses = append(uses, w.Counted()...)
	}
	vaults := map[string]*service{}
	for _, u := range uses {
		vaults[u.Secret.Vault()] = newService(d.Limits)
	}
	bySecret := groupBy(uses, func(u *discover.Use) ref.Secret { return u.Secret })
	runStage(d.Progress, "Listing secrets", bySecret, callsAtOnce, func(group []*discover.Use) {
		id := group[0].Secret
		versions, f := retry(ctx, vaults[id.Vault()], func() ([]remote.Version, error) { return d.Vault.Versions(ctx, id) })
		for _, u := range group {
			if f != nil {
				u.NotChecked(vaultFailed(f, id.Vault())[0].Message)
			} else {
				u.TakeVersions(versions, d.Scope.CreatedAt)
			}
		}
	})
}

func (d Discovery) readRuns(ctx context.Context, org organization, all []*discovered) {
	past := &pastRuns{api: d.Terraform, service: org.service, listing: make(chan struct{}, 1)}
	open := lists.Keep(all, func(w *discovered) bool { return len(w.Open()) > 0 })
	runStage(d.Progress, "Reading past runs", open, inquiriesAtOnce, func(w *discovered) {
		inquiry, last := w.Inquiry(), w.listed.Current
		// Lists of runs are scarce, and none is needed if the last run was applied before every change.
		if last.Phase != remote.PhaseApplied || !inquiry.Reaches([]remote.Run{last}) {
			if err := history.Inquire(ctx, past, w.ID, inquiry); err != nil {
				for _, u := range w.Open() {
					u.NotChecked(fmt.Sprintf("wobump could not read the workspace's past runs (%v). Run wobump discover again; if that fails too, check that the token may read runs.", err))
				}
				return
			}
		}
		w.TakeAnswers(inquiry)
	})
}

// pastRuns adds retries to the calls that package history makes.
type pastRuns struct {
	api     history.Terraform
	service *service
	// listing lets one list at a time wait for its rate limit, since several would use up each other's retries.
	listing chan struct{}
}

func (p *pastRuns) Runs(ctx context.Context, workspaceID string, page int) (runs []remote.Run, more bool, err error) {
	p.listing <- struct{}{}
	defer func() { <-p.listing }()
	err = p.retry(ctx, func() (err error) {
		runs, more, err = p.api.Runs(ctx, workspaceID, page)
		return err
	})
	return runs, more, err
}

func (p *pastRuns) Run(ctx context.Context, id string) (run remote.Run, err error) {
	err = p.retry(ctx, func() (err error) {
		run, err = p.api.Run(ctx, id)
		return err
	})
	return run, err
}

func (p *pastRuns) Plan(ctx context.Context, run remote.Run, read func(plan.Source)) error {
	return p.retry(ctx, func() error { return p.api.Plan(ctx, run, read) })
}

func (p *pastRuns) retry(ctx context.Context, call func() error) error {
	if _, f := retry(ctx, p.service, func() (struct{}, error) { return struct{}{}, call() }); f != nil {
		return f
	}
	return nil
}
