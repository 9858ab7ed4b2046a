package chaos

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

// stallBound is the longest that a change in a spared workspace may stay unsent, not counting outages. Alone it takes
// two seconds. The rest is for the backlog after an outage, and for a lease that a leader could not give up because
// the database was down.
const stallBound = 20 * time.Second

// An Outage is a time in which a fault keeps every rotation from going on: the leader is gone, or the database is.
// Its length follows from the fault, and not from what the servers say, so that a slow recovery counts against them.
type Outage struct{ From, To time.Time }

// outside returns how much of the time between from and to lies in no outage. They are in the order of their starts.
func outside(outages []Outage, from, to time.Time) (calm time.Duration) {
	for _, o := range outages {
		if o.From.After(to) {
			break
		}
		calm += max(0, o.From.Sub(from))
		if o.To.After(from) {
			from = o.To
		}
	}
	return calm + max(0, to.Sub(from))
}

// waits returns how long each change stayed unsent outside outages. One that was never sent has waited until the end.
func (h History) waits(outages []Outage, end time.Time) []time.Duration {
	waits := make([]time.Duration, len(h.Changes))
	for i, c := range h.Changes {
		sent := end
		if j := slices.IndexFunc(h.Sends, func(s sim.Send) bool { return h.versionIndex(s.SecretVersion) >= i }); j >= 0 {
			sent = h.Sends[j].Time
		}
		waits[i] = outside(outages, c.At, sent)
	}
	return waits
}

// Stalls says how the changes fared that no fault of their own workspace has touched.
type Stalls struct {
	Spared      int
	LongestWait time.Duration
	Stalled     []string
}

func judgeStalls(end snapshot) (s Stalls) {
	for _, h := range end.Histories {
		if !h.Spared {
			continue
		}
		var cases []string
		for i, wait := range h.waits(end.Outages, end.At) {
			s.Spared, s.LongestWait = s.Spared+1, max(s.LongestWait, wait)
			if c := h.Changes[i]; wait > stallBound {
				cases = append(cases, fmt.Sprintf("version %.8s of %s stayed unsent for %s outside outages", c.Version, clock(c.At), wait.Round(pollInterval)))
			}
		}
		s.Stalled = append(s.Stalled, h.label(cases, "")...)
	}
	return s
}
