package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/wobump/wobump/api"
)

// askVault waits for the listing that a request sets off, since the version that a person wrote a
// moment ago may not have been announced yet. It returns a warning, or nothing.
func (m *manualRotation) askVault(ctx context.Context, before []api.Binding, opened []api.Rotation) string {
	// Only a request that was repeated under its key can have a target already, and that sets nothing off.
	if opened[0].To != nil {
		return ""
	}
	latest := before[0]
	listed := func() bool { return latest.ListedAt.After(before[0].ListedAt) }
	_ = m.poll(ctx, listingPatience, func(ctx context.Context) (bool, error) { // A failure shows below.
		page, err := answer[api.BindingPage](m.server.ListBindings(ctx, &api.ListBindingsParams{Secret: m.request.Secret, Limit: new(1)}))
		if len(page.Bindings) > 0 {
			latest = page.Bindings[0]
		}
		return listed(), err
	})
	if !listed() {
		return "The vault has not answered the server, so it is not known whether it has a newer version."
	}
	return staleness(before, latest)
}

// staleness warns if the vault's newest version, as one binding tells it, is no news to any of some bindings.
func staleness(bindings []api.Binding, latest api.Binding) string {
	lacksIt := func(b api.Binding) bool {
		return b.SecretVersion != latest.SecretVersion || b.Status == api.StatusBehind && !latest.SecretVersionCreatedAt.Before(b.Since)
	}
	switch {
	case latest.SecretVersion == "":
		return "The server knows no version of the secret."
	case slices.ContainsFunc(bindings, lacksIt):
		return ""
	}
	return fmt.Sprintf("The vault had no newer version when it was listed %s: the newest, %s, was made %s, so the same value is sent again. If that one has leaked, write a new version first.",
		ago(latest.ListedAt), latest.SecretVersion, ago(latest.SecretVersionCreatedAt))
}
