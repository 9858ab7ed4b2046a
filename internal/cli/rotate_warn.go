package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/ref"
)

// listingPatience is how long the vault gets to answer before the request is reported.
const listingPatience = 5 * time.Second

func (m *manualRotation) warn(format string, args ...any) {
	prose := fmt.Sprintf(format, args...)
	m.err.warn(prose)
	m.receipt.Warnings = append(m.receipt.Warnings, prose)
}

// warnOfObstacles names the bindings that will not follow at once. A renewal goes ahead without them.
func (m *manualRotation) warnOfObstacles(ctx context.Context) error {
	freezes, err := m.server.freezes(ctx)
	if err != nil {
		return err
	}
	renews := m.renews()
	for _, b := range m.touched {
		follows := renews && !b.Producer
		lockedOut := ""
		if follows {
			lockedOut = " The renewal goes ahead, so it keeps the old password until then."
		}
		// An override reaches a producer's consumers only if the whole secret is rotated.
		passes := m.request.OverrideFreeze && (!follows || m.request.Workspace == nil)
		switch i := slices.IndexFunc(freezes, func(f api.Freeze) bool { return covers(f, b) }); {
		case i >= 0 && !passes:
			m.warn("%s waits for the end of the freeze of %s (%s).%s An admin can pass that by rotating the whole secret with --override-freeze.",
				b.Workspace, freezes[i].Workspace, freezes[i].Reason, lockedOut)
		case follows && needsPerson(b):
			m.warn("%s is already %s. The renewal goes ahead, so it keeps the old password unless its own rotation lands.", b.Workspace, condition(b.Status, b.Reason))
		}
	}
	return nil
}

// covers misses a binding that gives a ws- id under a freeze that gives a name, since the API tells only one of them.
func covers(f api.Freeze, b api.Binding) bool {
	return ref.Workspace(f.Workspace).Covers(ref.ResolvedWorkspace{Key: b.WorkspaceID, Name: b.Workspace})
}

// warnAfterListing waits for the listing that a request sets off, since the version that a person
// wrote a moment ago may not have been announced yet.
func (m *manualRotation) warnAfterListing(ctx context.Context) {
	var latest api.Binding
	err := m.poll(ctx, listingPatience, func(ctx context.Context) (bool, error) {
		page, err := answer[api.BindingPage](m.server.ListBindings(ctx, &api.ListBindingsParams{Secret: m.request.Secret, Limit: new(1)}))
		if len(page.Bindings) > 0 {
			latest = page.Bindings[0]
		}
		return latest.ListedAt.After(m.touched[0].ListedAt), err
	})
	if err != nil {
		m.warn("The vault has not been listed anew, so it is not known whether it has a newer version.")
		return
	}
	m.warnIfStale(latest)
}

// warnIfStale warns if any binding had the vault's newest version, as latest tells it, before the
// request. One that lags behind does not make that version any newer.
func (m *manualRotation) warnIfStale(latest api.Binding) {
	if latest.SecretVersion == "" {
		m.warn("The server knows no version of the secret.")
		return
	}
	have := 0
	for _, b := range m.touched {
		if b.SecretVersion == latest.SecretVersion && (b.Status != api.StatusBehind || latest.SecretVersionCreatedAt.Before(b.Since)) {
			have++
		}
	}
	remedy := "write a new version first"
	if slices.ContainsFunc(m.all, isProducer) {
		remedy = "rotate without --workspace, so that the producer renews it"
	}
	if have > 0 {
		m.warn("The vault had no newer version when it was listed %s. The newest, %s, was made %s, and is sent again to %d of %s. If that one has leaked, %s.",
			ago(latest.ListedAt), latest.SecretVersion, ago(latest.SecretVersionCreatedAt), have, count(len(m.touched), "binding"), remedy)
	}
}
