package renewal

import (
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// sameMoment allows for two clocks that both count whole seconds.
	sameMoment = 2 * time.Second
	// matchPatience is how long a version that is further off waits for a closer one to be listed.
	// After that, the vault's clock and HCP Terraform's are taken to differ, by up to maxSkew.
	matchPatience = 30 * time.Second
	maxSkew       = 5 * time.Minute
)

// A Finding is what a listing says of a renewal that was applied.
type Finding int

// The findings.
const (
	// ListedTooEarly means that the listing began before the apply was known of.
	ListedTooEarly Finding = iota
	// Overtaken means that a later renewal has a target, and a listed version might be either's.
	Overtaken
	// Found means that the vault lists a version from the time of the apply.
	Found
	// NotYetFound means that the vault may still come to list one.
	NotYetFound
	// NeverFound means that the vault has had time enough.
	NeverFound
)

// Match looks for the version that a renewal wrote. A version does not say who wrote it, so this goes
// by the time of the apply. With Found it returns the candidates, oldest first. latest is the
// producer's newest rotation that has a target.
func Match(r, latest *record.Rotation, l listing.Listing) (Finding, []remote.Version) {
	found, off := closest(r.Bump.Apply, l)
	waited := l.Began.Sub(r.Bump.Apply.ProvenAt)
	closeEnough := off <= sameMoment || waited >= matchPatience && !r.Bump.NeedsExactTime
	switch {
	case waited < 0:
		return ListedTooEarly, nil
	case off > sameMoment && latest.Bump.To > r.Bump.To:
		return Overtaken, nil
	case len(found) > 0 && closeEnough:
		return Found, found
	case waited < listing.Patience:
		return NotYetFound, nil
	}
	return NeverFound, nil
}

// closest returns the new versions that lie closest to an apply, and how far from it they are.
func closest(apply *record.RenewalApply, l listing.Listing) (found []remote.Version, off time.Duration) {
	off = maxSkew
	for _, v := range l.Versions {
		switch distance := max(0, apply.Began.Sub(v.Created), v.Created.Sub(apply.Ended)); {
		case l.Known.FirstSeen[v.ID] <= apply.Generation:
		case distance < off:
			found, off = []remote.Version{v}, distance
		case distance == off:
			found = append(found, v)
		}
	}
	return found, off
}

// NoVersion returns how a renewal ends whose version was never found.
func NoVersion(r *record.Rotation) record.Progress {
	return record.Progress{
		State: record.Failed, Reason: reason.NoNewVersion,
		Message: "The run was applied, but the vault lists no version from that time, so nobody may know the new password. " +
			"Check that the workspace writes the secret to this vault and not to another." + phrase.ThenRetry(r.ID),
	}
}

// AwaitingVersion returns what a renewal shows between its apply and the listing of its version.
func AwaitingVersion(vault record.SecretStatus) record.Progress {
	const message = "The run was applied. wobump is waiting for the vault to list the new version."
	switch {
	case vault.Fault != nil:
		return record.Progress{State: record.Blocked, Reason: vault.Fault.Reason, Message: message + " " + vault.Fault.Message}
	case vault.Outage != nil:
		return record.Progress{State: record.Running, Reason: reason.VaultUnavailable, Message: message + " " + vault.Outage.Message}
	}
	return record.Progress{State: record.Running, Reason: reason.AwaitingVersion, Message: message}
}
