package follow

import (
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// FindDelay gives an unanswered request time to land, before one of the few run lists is spent on it.
	FindDelay = 5 * time.Second
	// quickStart is less than anybody's run takes to plan and apply. If starting ours took longer,
	// another may have come and gone since the bump.
	quickStart = 20 * time.Second
	// readyPatience is how long a refusal that usually passes is taken for a temporary fault.
	readyPatience = 10 * time.Minute
)

// NewRun returns the record of a run for some rotations, and the request that creates it.
func NewRun(ws *record.WorkspaceRows, members []*record.Rotation, marker record.Marker) (*record.Run, *remote.RunRequest) {
	run := &record.Run{
		Marker: marker, MarkedAt: ws.Now, Targets: targets(ws, members),
		PollAt: ws.Now.Add(FindDelay), Progress: Queued, Waited: ws.Reviewed.Unfinished != "",
	}
	var secrets []string
	for _, r := range members {
		run.Members, secrets = append(run.Members, r.ID), append(secrets, string(r.Settings.Secret))
	}
	return run, &remote.RunRequest{Message: "wobump " + marker.Text + ": rotate " + phrase.List(lists.Union(secrets), 3), Targets: run.Targets}
}

// targets returns the addresses to which a run for these rotations is limited, if any. A renewal
// begins with a whole plan, since only that shows all who must get its password.
func targets(ws *record.WorkspaceRows, members []*record.Rotation) []string {
	var addresses []string
	for _, r := range members {
		switch replan := proof.Replan(ws, r); {
		case replan != nil:
			addresses = append(addresses, replan...)
		case r.Settings.Targeted == binding.TargetedAlways && !r.Settings.Produces():
			addresses = append(addresses, r.Settings.Targets()...)
		default:
			return nil
		}
	}
	return lists.Union(addresses)
}

// Created returns our run's record once HCP Terraform has created it.
func Created(ws *record.WorkspaceRows, created remote.Run) record.Run {
	run := *ws.Run
	run.ID, run.PhaseSince = created.ID, ws.Now
	run.PollAt = ws.Now.Add(agenda.PollWait(ws, run))
	run.Waited = run.Waited || ws.Now.Sub(ws.LookedAt) > quickStart
	if created.AutoApply {
		run.Unwanted, run.PollAt = reason.RunRefused, ws.Now
	}
	return run
}

// Refused reports whether a request to create our run has been turned down for good.
func Refused(ws *record.WorkspaceRows, f *remote.Failure) bool {
	if f.Kind == remote.NotReady {
		return ws.Now.Sub(ws.Outage.Extended(ws.Now, f).NotReadySince) >= readyPatience
	}
	return f.Kind == remote.Refused || f.Kind == remote.Conflict
}

// marks reports whether a run was created with a marker.
func marks(m record.Marker, run remote.Run) bool {
	otherCreator := m.Creator != "" && run.Creator != "" && m.Creator != run.Creator
	return strings.Contains(run.Message, m.Text) && !otherCreator
}

// SearchedEnough reports whether a list of runs, newest first, goes back to before our run was requested.
func SearchedEnough(ours *record.Run, runs []remote.Run) bool {
	return runs[len(runs)-1].CreatedAt.Before(ours.MarkedAt.Add(-proof.ServerSkew))
}

// Find returns the oldest run of a list, newest first, that has our run's marker.
func Find(ours *record.Run, runs []remote.Run) (_ remote.Run, found bool) {
	for _, run := range slices.Backward(runs) {
		if marks(ours.Marker, run) {
			return run, true
		}
	}
	return remote.Run{}, false
}

// MayHaveTwin reports whether the run that holds the workspace could be a twin, and so is worth reading.
func MayHaveTwin(ws *record.WorkspaceRows, w *remote.Workspace) bool {
	return ws.Run == nil && w.LockedByRun != "" && len(ws.Markers) > 0
}

// IsTwin reports whether a run is an unfinished second copy of one of ours.
func IsTwin(ws *record.WorkspaceRows, run remote.Run) bool {
	if run.Phase.Final() || ws.Run != nil && ws.Run.ID == run.ID {
		return false
	}
	return slices.ContainsFunc(slices.Concat(ws.Markers, ws.Unanswered), func(m record.Marker) bool { return marks(m, run) })
}
