package listing

import (
	"math"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// versionsACall is the size of a page.
	versionsACall = 25
	// fewCalls are not worth saving. A listing of versions shows more than the vault's list does.
	fewCalls = 4
	// These say for how many sweeps a list's cost or refusal is remembered: a day and an hour, at the default interval.
	costSweeps    = 288
	refusalSweeps = 12
)

// Candidates are the settled secrets of one vault, whose listings the vault's list can save.
type Candidates struct {
	Secrets map[ref.Secret]bool
	// Calls is how many those listings take.
	Calls int
}

// ByVault returns the candidates of each vault.
func ByVault(settled map[ref.Secret]record.Settled) map[string]Candidates {
	vaults := map[string]Candidates{}
	for id, s := range settled {
		c := vaults[id.Vault()]
		if c.Secrets == nil {
			c.Secrets = map[ref.Secret]bool{}
		}
		c.Secrets[id] = true
		c.Calls += (s.Versions + versionsACall - 1) / versionsACall
		vaults[id.Vault()] = c
	}
	return vaults
}

// A VaultList is how a try at a vault's list went. Whatever it showed counts, even if it did not get to the end.
type VaultList struct {
	Began time.Time
	// Entries are those of the candidates. One that is missing may have been deleted, or skipped between two pages.
	Entries remote.VaultPage
	Calls   int
	// TooLong is set if it was given up, because going on would have taken more calls than it saves.
	TooLong bool
	Failure *remote.Failure
}

// Add takes the outcome of one call, and reports whether a further page is worth another.
func (l *VaultList) Add(c Candidates, page remote.VaultPage, f *remote.Failure) (more bool) {
	for id, entry := range page {
		if c.Secrets[id] {
			l.Entries[id] = entry
		}
	}
	l.Calls, l.Failure = l.Calls+1, f
	missing := f == nil && len(l.Entries) < len(c.Secrets)
	l.TooLong = missing && l.Calls >= c.Calls
	return missing && !l.TooLong
}

// A Vault is what the last try at a vault's list means for the next. The zero value has had none.
type Vault struct {
	// notBefore leaves time to list the secrets that the last try did not show unchanged.
	notBefore time.Time
	// cost is how many calls the list is taken to need, until costUntil.
	cost      int
	costUntil time.Time
}

// WorthListing reports whether the sweep should now list the vault before any of its secrets.
func (v Vault) WorthListing(c Candidates, now time.Time) bool {
	return !now.Before(v.notBefore) && c.Calls > fewCalls && (c.Calls > v.cost || !now.Before(v.costUntil))
}

// Tried returns what a try that has just ended means. next is when the vault's unchanged secrets are due again.
func Tried(vault string, l VaultList, now time.Time, sweepInterval time.Duration) (v Vault, next time.Time) {
	next = NextSweep(vault, now, sweepInterval)
	v = Vault{notBefore: next, cost: l.Calls, costUntil: now.Add(schedule.Times(sweepInterval, costSweeps))}
	switch {
	case l.TooLong:
		v.cost = 2 * l.Calls
	case l.Failure == nil:
	case l.Failure.Temporary():
		// The secrets that are now listed one by one are not due again before this.
		v = Vault{notBefore: now.Add(sweepInterval / 2)}
	default:
		v.cost, v.costUntil = math.MaxInt, now.Add(schedule.Times(sweepInterval, refusalSweeps))
	}
	return v, next
}
