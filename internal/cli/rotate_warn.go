package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/schedule"
)

// listingTimeout is how long the command waits for the server to list the secret's versions again.
const listingTimeout = 5 * time.Second

func (m *rotateRequest) warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	m.err.warn(message)
	m.result.Warnings = append(m.result.Warnings, message)
}

func (m *rotateRequest) warnOfRole() {
	needed := auth.Operator
	if m.request.OverrideFreeze {
		needed = auth.Admin
	}
	role, _ := auth.ParseRole(string(m.caller.Role))
	switch patterns := limitedTo(m.caller, needed); {
	case !role.Allows(needed):
		m.warn("Your token has the %s role, but this request needs the %s role.", m.caller.Role, needed)
	case !slices.Equal(patterns, m.caller.Workspaces):
		m.warn("Your token has the %s role only in %s, so the bindings in other workspaces would not be rotated.", needed, strings.Join(patterns, ", "))
	}
}

// warnOfDelayedBindings warns of bindings that are frozen or already broken. A renewal does not wait for them, so they
// would keep a password that no longer works.
func (m *rotateRequest) warnOfDelayedBindings(ctx context.Context) error {
	freezes, err := m.server.freezes(ctx)
	if err != nil {
		return err
	}
	renews := m.renews()
	frozen := make([][]string, len(freezes))
	var lockedOut []string
	for _, b := range m.affected {
		follows := renews && !b.Producer
		// An override reaches a producer's consumers only if the whole secret is rotated.
		overridden := m.request.OverrideFreeze && (!follows || m.request.Workspace == nil)
		i := slices.IndexFunc(freezes, func(f api.Freeze) bool { return slices.Contains(b.FreezeIDs, f.ID) })
		waits := i >= 0 && !overridden
		if waits {
			frozen[i] = append(frozen[i], workspaceOf(b))
		}
		if follows && (waits || needsPerson(b)) {
			lockedOut = append(lockedOut, workspaceOf(b))
		}
	}
	var alsoDrop string
	if renews && m.request.Workspace != nil {
		alsoDrop = ", and without --workspace"
	}
	for i, f := range freezes {
		if len(frozen[i]) > 0 {
			m.warn("The rotation in %s waits until the freeze of %s ends (reason: %s). To skip the freeze, an admin can run this command with --override-freeze%s.",
				phrase.List(lists.Union(frozen[i]), maxPerCause), f.Workspace, f.Reason, alsoDrop)
		}
	}
	if len(lockedOut) > 0 {
		m.warn("The renewal does not wait for consumers that are frozen or need a person. These consumers keep the old password until their own rotation lands: %s.",
			phrase.List(lists.Union(lockedOut), maxPerCause))
	}
	return nil
}

// requestedAt returns a time, by the server's clock, that a listing must follow to count as made for the request. A later time
// than the last listing's is not enough, because a sweep that began before the request may be stored after it.
func requestedAt(before api.Binding, opened []api.Rotation) time.Time {
	at := before.ListedAt
	for _, r := range opened {
		at = schedule.Later(at, r.CreatedAt)
	}
	return at
}

// warnAfterListing waits until the server has listed the secret's versions after a time, and then warns if there is no new
// one. It must wait because the event for a version that was just written may not have arrived.
func (m *rotateRequest) warnAfterListing(ctx context.Context, after time.Time) {
	var latest api.Binding
	timedOut, err := m.poll(ctx, listingTimeout, func(ctx context.Context) (bool, error) {
		page, err := decodeReply[api.BindingPage](m.server.ListBindings(ctx, &api.ListBindingsParams{Secret: m.request.Secret, Limit: new(1)}))
		if len(page.Bindings) > 0 {
			latest = page.Bindings[0]
		}
		return latest.ListedAt.After(after), err
	})
	if timedOut || err != nil {
		m.warn("wobump has not been able to list the vault again yet, so it cannot tell whether the secret has a new version. The rotation continues.")
		return
	}
	m.warnIfNoNewVersion(latest)
}

// warnIfNoNewVersion warns if any binding already had the vault's newest version before the request, since sending
// that again does not replace a leaked value. latest is a binding as of the newest listing.
func (m *rotateRequest) warnIfNoNewVersion(latest api.Binding) {
	if latest.SecretVersion == "" {
		m.warn("wobump has not seen any version of this secret. Check that the vault has it.")
		return
	}
	have := len(lists.Keep(m.affected, func(b api.Binding) bool {
		awaitsIt := b.Status == api.StatusBehind && !latest.SecretVersionCreatedAt.Before(b.Since)
		return b.SecretVersion == latest.SecretVersion && !awaitsIt
	}))
	remedy := "write a new version to the vault"
	if slices.ContainsFunc(m.all, isProducer) {
		remedy = "rotate without --workspace, so that the producer creates a new password"
	} else if isProduced(latest) {
		remedy = "ask the owners of the workspace that creates the secret to rotate it"
	}
	if have > 0 {
		m.warn("The vault's newest version is %s, created %s (checked %s). This version was already sent to %s, and rotating sends it again. If this is the leaked version, %s.",
			shortVersion(latest.SecretVersion), ago(latest.SecretVersionCreatedAt), ago(latest.ListedAt), plural(have, "binding"), remedy)
	}
}
