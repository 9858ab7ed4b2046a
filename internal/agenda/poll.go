package agenda

import (
	"time"

	"github.com/wobump/wobump/internal/record"
)

const (
	// pollShare is the part of the rate limit that the reads of busy runs may take.
	pollShare = 0.4
	// callsToStart is the least that a workspace needs to bump and create its run.
	callsToStart = 6
	// maxYield is the longest that a read is put off for workspaces that prepare a run. Few phases are shorter, so an
	// earlier read would mostly be wasted.
	maxYield = 2 * time.Second
)

// Pace returns the wait before the next read of something that waits for somebody else, and has been unchanged for a while.
func Pace(limits record.Limits, unchanged time.Duration) time.Duration {
	return min(max(unchanged/4, limits.PollInterval), 30*limits.PollInterval)
}

// PollWait returns the wait before the next read of a run that HCP Terraform is working on. That is poll_interval, unless the
// rate limit is short or several runs stand still.
func PollWait(ws *record.WorkspaceRows, run record.Run) time.Duration {
	if run.StandsStill(ws.Now) {
		// Such runs take turns, so that one long apply is followed closely and the many of a dead agent pool cost little.
		others := ws.Others.Count(func(p record.Place) bool { return p.Slot == record.SlotNone })
		return time.Duration(1+others) * ws.Limits.PollInterval
	}
	timeFor := func(calls float64) time.Duration {
		return time.Duration(calls / ws.Limits.RateLimit * float64(time.Second))
	}
	preparing := ws.Others.Count(func(p record.Place) bool { return p.Stage == record.StagePreparing })
	alike := 1 + ws.Others.Count(func(p record.Place) bool { return p.Slot.Granted() && p.Stage != record.StagePreparing })
	wait := max(ws.Limits.PollInterval, timeFor(float64(alike)/pollShare), min(timeFor(float64(preparing*callsToStart)), maxYield))
	if !run.Started && ws.Others.Crowded(ws.Sighting.Pool) {
		// The pool's next run is not prepared until this one is seen to have started.
		return min(max(ws.Now.Sub(run.PhaseSince), wait)/4, wait)
	}
	return wait
}
