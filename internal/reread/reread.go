// Package reread answers whether a workspace's code must be read again, and when to look whether it must.
package reread

import (
	"slices"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// moduleInterval is how often the registry is asked for newer versions of a reading's modules.
const moduleInterval = 24 * time.Hour

// Selected reports whether terraform.workspaces has a workspace's code read, even if it has no binding.
func Selected(limits record.Limits, w ref.ResolvedWorkspace) bool {
	return w.Name != "" && slices.ContainsFunc(limits.Workspaces, func(pattern ref.Workspace) bool { return pattern.Covers(w) })
}

// Wanted reports whether a workspace's code is to be read.
func Wanted(ws *record.WorkspaceRows) bool {
	w := ws.Resolved()
	return w.ID() != "" && (len(ws.BoundHere()) > 0 || Selected(ws.Limits, w))
}

// At returns when to look at a workspace's code if no rotation has done so before, or zero for never.
func At(ws *record.WorkspaceRows) time.Time {
	switch c := ws.Code; {
	case !Wanted(ws):
		return time.Time{}
	case c.ReadingID == "" || c.CompareDue:
		// Bindings are stored before the workspaces are listed, so at a first start the bound ones are read first.
		at := ws.Now
		for _, b := range ws.BoundHere() {
			at = schedule.Sooner(at, b.StoredAt)
		}
		return at
	default:
		return schedule.Sooner(c.ComparedAt.Add(ws.Limits.CheckInterval), schedule.Sooner(c.RetryAt, modulesAt(ws)))
	}
}

// modulesAt returns when to ask the registry again. A new version may mend a binding, so it is asked at each sweep while
// the code breaks one, and when a person retries.
func modulesAt(ws *record.WorkspaceRows) time.Time {
	asked := ws.Code.ModulesAt
	if len(ws.Code.Modules) == 0 {
		return time.Time{}
	}
	at := asked.Add(moduleInterval)
	for _, b := range lists.Keep(ws.BoundHere(), func(b *record.Binding) bool { return b.CodeFault() != nil }) {
		at = schedule.Sooner(at, asked.Add(ws.Limits.SweepInterval))
		if r := ws.UnbumpedOf(b.ID); r != nil && r.Request.At.After(asked) {
			return r.Request.At
		}
	}
	return at
}

// ModulesDue reports whether the registry must be asked for newer versions of the reading's modules.
func ModulesDue(ws *record.WorkspaceRows) bool { return schedule.Reached(modulesAt(ws), ws.Now) }

// Inputs returns what the workspace's code must be read with. While our run lasts, that is the run's own
// configuration, whatever has been uploaded since.
func Inputs(ws *record.WorkspaceRows, w *remote.Workspace, s remote.WorkspaceSnapshot) code.Inputs {
	in := code.InputsOf(w, s)
	if ws.Run != nil && ws.Run.Configuration != "" {
		in.Configuration = ws.Run.Configuration
	}
	return in
}

// Digest sums up the inputs, and the release that reads them, since another release may read the same code better.
func Digest(limits record.Limits, in code.Inputs, except []ref.Counter) string {
	return limits.Release + " " + in.Digest(except)
}

// Counters returns those whose bumps leave a reading true: the bound ones, after some others that may be bound later.
func Counters(ws *record.WorkspaceRows, others []ref.Counter) []ref.Counter {
	counters, known := slices.Clone(others), map[string]bool{}
	for _, c := range counters {
		known[c.String()] = true
	}
	for _, b := range ws.BoundHere() {
		if c := b.Settings.Counter; !known[c.String()] {
			counters, known[c.String()] = append(counters, c), true
		}
	}
	return counters
}

// Outdated reports whether the code must be read with these inputs. A download that was failing is tried once more
// before each run of ours.
func Outdated(ws *record.WorkspaceRows, in code.Inputs) bool {
	c := ws.Code
	return c.Failing && ws.Starting() && c.ReadAt.Before(ws.SlotSince) || c.Inputs != Digest(ws.Limits, in, c.Counters)
}

// HeldUntil returns the time up to which the reading is known to have held for every run. While our run lasts, the reading
// is compared with that run's configuration, which says nothing of later ones.
func HeldUntil(ws *record.WorkspaceRows) time.Time {
	until := ws.Code.ComparedAt
	if ws.Run != nil {
		until = schedule.Sooner(until, ws.Run.MarkedAt)
	}
	if len(ws.Code.Modules) > 0 {
		until = schedule.Sooner(until, ws.Code.ModulesAt)
	}
	return until
}

// RetryDue reports whether a download that failed must be tried again.
func RetryDue(ws *record.WorkspaceRows) bool { return schedule.Reached(ws.Code.RetryAt, ws.Now) }

// ForRun reports whether the configuration of our run, if that is known, is another than the one that was read.
func ForRun(ws *record.WorkspaceRows, configuration string) bool {
	return configuration != "" && configuration != ws.Code.Configuration && Wanted(ws)
}

// CountsAsUnread reports whether a download that failed leaves the code unread. Otherwise the last reading stays, and
// so does any block. urgent is set if it was tried for as long as a rotation may wait.
func CountsAsUnread(ws *record.WorkspaceRows, f *remote.Failure, urgent bool) bool {
	if f.Kind == remote.Throttled || f.Kind == remote.Denied {
		// Neither load nor a bad token may let a rotation go unverified.
		return false
	}
	return !f.Temporary() || urgent || ws.Code.ReadingID == ""
}

// RetryAt returns when to try again after a download has failed. A refusal stands until the next check.
func RetryAt(ws *record.WorkspaceRows, f *remote.Failure) time.Time {
	if f.Temporary() {
		return ws.Now.Add(ws.Limits.SweepInterval)
	}
	return ws.Now.Add(ws.Limits.CheckInterval)
}

// Unverified reports whether the verdicts or the uses are older than the reading, the bindings or ignore_uses.
func Unverified(ws *record.WorkspaceRows) bool {
	if ws.Code.ReadingID == "" {
		return false
	}
	bindings := ws.BoundHere()
	lacksVerdict := func(b *record.Binding) bool { return b.Code.SettingsChanged || b.Code.ReadingID != ws.Code.ReadingID }
	return !Wanted(ws) || len(bindings) != ws.Code.Bindings || slices.ContainsFunc(bindings, lacksVerdict) || !slices.Equal(Ignored(ws), ws.Code.Ignored)
}

// Ignored returns the addresses of the entries of ignore_uses that name the workspace.
func Ignored(ws *record.WorkspaceRows) (addresses []plan.Pattern) {
	w := ws.Resolved()
	for _, ignore := range ws.Limits.IgnoreUses {
		if ignore.Workspace.Covers(w) {
			addresses = append(addresses, ignore.Address)
		}
	}
	return addresses
}

// Current reports whether the last look found the reading to hold, and every binding has its verdict.
func Current(ws *record.WorkspaceRows) bool {
	return ws.Code.ReadingID != "" && !ws.Code.CompareDue && !Unverified(ws)
}
