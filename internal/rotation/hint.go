package rotation

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// hintPatience is how long a hint's version may be missing from the vault's list.
	hintPatience = 2 * time.Minute
	// hintRetry is the wait between listings meanwhile.
	hintRetry = 5 * time.Second
	// maxHints is how many a secret keeps. The latest cause every listing that earlier ones would.
	maxHints = 32
)

// Take gives a secret its new hints, and makes a listing due. If earlier ones are
// still unanswered, they share the next try of those, so that a flood of events is no flood of calls.
func (s *SecretRecord) Take(hints []Hint, now time.Time) {
	due := now
	if len(s.Hints) > 0 {
		due = now.Add(hintRetry)
	}
	s.listBy(due, Ready)
	s.Standing.Announced = true
	for _, h := range hints {
		// All copies of an event are one hint, with the latest of their times.
		if i := slices.IndexFunc(s.Hints, func(kept Hint) bool { return kept.Version == h.Version }); i >= 0 {
			h.EventTime = schedule.Later(h.EventTime, s.Hints[i].EventTime)
			s.Hints = slices.Delete(s.Hints, i, i+1)
		}
		h.TakenAt = now
		s.Hints = append(lists.Last(s.Hints, maxHints-1), h)
	}
}

// settleHints takes out the hints that the listing has answered, and those past their patience.
func (u *SecretUnit) settleHints(began time.Time) {
	var dropped []Hint
	u.Hints = slices.DeleteFunc(u.Hints, func(h Hint) bool {
		switch {
		case u.Versions.FirstSeen[h.Version] > 0:
		case h.TakenAt.After(began):
			u.listBy(h.TakenAt, Ready)
			u.Standing.Announced = true
			return false
		case h.Version == "":
		case began.Sub(h.TakenAt) >= hintPatience:
			dropped = append(dropped, h)
		default:
			u.listBy(u.Now.Add(hintRetry), Ready)
			return false
		}
		return true
	})
	// One entry serves all, so that a flood of forged events is no flood of the audit trail.
	if len(dropped) > 0 {
		u.record(Entry{
			Actor: ActorSelf, Action: HintDropped, Secret: u.ID, SecretVersion: dropped[0].Version,
			Message: fmt.Sprintf("The vault did not list, within two minutes, %d of the latest versions that events announced.", len(dropped)),
		})
	}
}
