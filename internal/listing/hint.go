package listing

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// Patience is how long an expected version may be missing from the vault's list.
	Patience = 2 * time.Minute
	// Retry is the wait between listings meanwhile.
	Retry = 5 * time.Second
	// maxHints is how many hints a secret keeps. The latest cause every listing that earlier ones would.
	maxHints = 32
)

// AddHints returns a secret's hints with some new ones, and when to list it. New hints share the
// next try of unanswered ones, so that a flood of events is no flood of calls.
func AddHints(kept, added []remote.Hint, now time.Time) (hints []remote.Hint, listAt time.Time) {
	hints, listAt = slices.Clone(kept), now
	if len(kept) > 0 {
		listAt = now.Add(Retry)
	}
	for _, h := range added {
		// All copies of an event are one hint, with the latest of their times.
		if i := slices.IndexFunc(hints, func(old remote.Hint) bool { return old.Version == h.Version }); i >= 0 {
			h.EventTime = schedule.Later(h.EventTime, hints[i].EventTime)
			hints = slices.Delete(hints, i, i+1)
		}
		h.TakenAt = now
		hints = append(lists.Last(hints, maxHints-1), h)
	}
	return hints, listAt
}

// An Answer is what a listing means for one hint.
type Answer int

// The answers.
const (
	// Answered means that the hint has done its job.
	Answered Answer = iota
	// CameLater means that the hint arrived during the listing, and needs another at once.
	CameLater
	// NotYetListed means that the vault may still come to list the hint's version.
	NotYetListed
	// NeverListed means that the hint has waited for Patience, and is dropped.
	NeverListed
)

// Answer says what the listing means for a hint.
func (l Listing) Answer(h remote.Hint) Answer {
	switch {
	case l.Known.FirstSeen[h.Version] > 0:
		return Answered
	case h.TakenAt.After(l.Began):
		return CameLater
	case h.Version == "":
		return Answered
	case l.Began.Sub(h.TakenAt) >= Patience:
		return NeverListed
	}
	return NotYetListed
}
