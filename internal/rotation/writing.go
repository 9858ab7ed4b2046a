package rotation

import (
	"cmp"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
)

// A version does not say who wrote it, so a renewal knows its own by the time of the apply.
const (
	// sameMoment allows for two clocks that both count whole seconds.
	sameMoment = 2 * time.Second
	// matchPatience is how long a version further off waits for a closer one to be listed. After that,
	// the vault's clock and HCP Terraform's are taken to differ, by up to serverSkew.
	matchPatience = 30 * time.Second
)

// A Writing is the apply in which a renewal wrote its secret.
type Writing struct {
	// Began and Ended are by HCP Terraform's clock, and ProvenAt by ours.
	Began    time.Time `json:"began"`
	Ended    time.Time `json:"ended"`
	ProvenAt time.Time `json:"proven_at"`
	// Generation is the bump's.
	Generation int  `json:"generation,omitempty"`
	Ours       bool `json:"ours,omitempty"`
}

// awaitsVersion reports whether the rotation is a renewal that lacks only the vault's word.
func (r *Rotation) awaitsVersion() bool {
	return r.Bump != nil && r.Bump.Wrote != nil && r.State.Open()
}

func (u *WorkspaceUnit) awaitVersion(r *Rotation, o outcome) {
	r.Bump.Wrote = &Writing{
		Began: cmp.Or(o.run.ApplyingAt, o.run.CreatedAt).Truncate(time.Second), Ended: cmp.Or(o.run.AppliedAt, u.Now), ProvenAt: u.Now,
		Generation: r.Bump.Generation, Ours: o.ours,
	}
	u.move(r, Running, AwaitingVersion, awaitingVersionMessage)
	u.relist(r.Settings.Secret, Turn{Begun, u.Now})
}

const awaitingVersionMessage = "The run was applied. The renewal has landed once the vault lists its version."

func (u *WorkspaceUnit) versionAwaited(r *Rotation) *Showing {
	switch vault := u.Standings[r.Settings.Secret]; {
	case vault.Fault != nil:
		return &Showing{Blocked, vault.Fault.Reason, awaitingVersionMessage + " " + vault.Fault.Message}
	case vault.Outage != nil:
		return &Showing{Running, VaultUnavailable, awaitingVersionMessage + " " + vault.Outage.Message}
	}
	return &Showing{Running, AwaitingVersion, awaitingVersionMessage}
}

// lookForWriter has a workspace looked at when a version appears while its renewal has no run of
// ours. Somebody's run may have carried the bump, and the consumers are locked out until that is known.
func (u *WorkspaceUnit) lookForWriter(look *alarm) {
	for _, r := range u.undelivered() {
		switch b := u.bindingOf(r); {
		case b == nil || b.Renewal == nil || b.Renewal.UnclaimedAt.IsZero():
		case b.Renewal.UnclaimedAt.After(u.LookedAt):
			look.set(u.Now)
		case u.Reviewed.Unfinished != "":
			look.set(u.LookedAt.Add(u.pace(u.LookedAt.Sub(b.Renewal.UnclaimedAt))))
		}
	}
}

// closest returns the versions that the apply may have written and that lie closest to it, oldest
// first, and how far off they are.
func (u *SecretUnit) closest(w *Writing, listed []Version) (found []Version, off time.Duration) {
	off = serverSkew
	for _, v := range listed {
		switch distance := max(0, w.Began.Sub(v.Created), v.Created.Sub(w.Ended)); {
		case u.Versions.FirstSeen[v.ID] <= w.Generation:
		case distance < off:
			found, off = []Version{v}, distance
		case distance == off:
			found = append(found, v)
		}
	}
	return found, off
}

// claim lands the renewals whose version a listing shows.
func (u *SecretUnit) claim(b *Binding, listed []Version, began time.Time) {
	bumped := lists.Keep(u.rotationsOf(b.ID), func(r *Rotation) bool { return r.Bump != nil })
	for _, r := range lists.Keep(bumped, func(r *Rotation) bool { return r.Bump.Wrote != nil }) {
		found, off := u.closest(r.Bump.Wrote, listed)
		last := bumped[len(bumped)-1]
		switch waited := began.Sub(r.Bump.Wrote.ProvenAt); {
		case waited < 0:
			u.listBy(u.Now, Begun)
		case off > sameMoment && last.Bump.To > r.Bump.To:
			// A version further off might be either's.
			r.Torn, last.Bump.Exact = true, true
			u.supersede(r, last)
		case len(found) > 0 && (off <= sameMoment || waited >= matchPatience && !r.Bump.Exact):
			u.renewed(b, r, found)
		case waited < hintPatience:
			u.listBy(u.Now.Add(hintRetry), Begun)
		default:
			r.Torn = true
			u.move(r, Failed, NoNewVersion, "The run was applied, but the vault lists no version from that time, so nobody may know the new password. "+
				"See that the workspace writes to this very vault; then retry.")
		}
	}
	if b.Renewal.Made != "" && b.Renewal.Made == u.Standing.Newest {
		b.Renewal.UnclaimedAt = time.Time{}
	}
}

// settleRemovedProducers lets their runs finish, and then their consumers go.
func (u *SecretUnit) settleRemovedProducers(listed []Version, began time.Time) {
	for _, old := range u.sorted(func(b *Binding) bool { return b.Removed() && b.Settings.Produces() }) {
		u.claim(old, listed, began)
		for _, b := range u.Bindings {
			if b.ProducerID == old.ID && !u.holdsConsumers(old) {
				b.ProducerID = ""
			}
		}
	}
}

// renewed lands a renewal. If it may have made either of two versions, neither is taken for the
// producer's own. What a person asked of the whole secret passes on to its consumers.
func (u *SecretUnit) renewed(b *Binding, r *Rotation, found []Version) {
	r.SecretVersion, b.Renewal.Fault = found[len(found)-1].ID, nil
	if len(found) == 1 {
		b.Renewal.Made = r.SecretVersion
	}
	u.succeeded(r, r.Bump.Wrote.Ours)
	for _, consumer := range slices.DeleteFunc(u.configured(), func(other *Binding) bool { return other == b }) {
		if follower := u.unbumpedOf(consumer.ID); follower != nil && r.Asked.WholeSecret {
			follower.Asked.Targeted = follower.Asked.Targeted || r.Asked.Targeted
		}
		if r.Override.WholeSecret {
			u.override(consumer, r.Override)
		}
	}
}
