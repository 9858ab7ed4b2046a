package guard

import (
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// AppliesCode reports whether a run shows that all of its configuration has been applied.
func AppliesCode(run remote.Run) bool {
	return run.Configuration != "" && run.Ordinary && (run.Phase == remote.PhaseApplied || run.Phase == remote.PhaseNoChanges)
}

// WantsRuns reports whether the workspace's runs must be listed, to tell whether anybody has applied our run's configuration.
func WantsRuns(ws *record.WorkspaceRows, ours remote.Run) bool {
	isGuarded := func(s binding.Settings) bool { return s.Apply == binding.ApplyGuarded }
	if ours.Configuration == "" || !slices.ContainsFunc(settingsOf(ws, ws.Undelivered()), isGuarded) {
		return false
	}
	known := ws.Applied
	followsDirectly := known.NeverUpTo == ws.Reviewed.CurrentRun && !ws.Run.Waited && !ours.Delayed
	return known.Configuration != ours.Configuration || known.NeverUpTo != "" && known.NeverUpTo != ours.ID && !followsDirectly
}

// ReachesCode reports whether a list of runs, newest first, shows a configuration applied, or goes back to a run
// that applied an earlier one.
func ReachesCode(ours remote.Run, runs []remote.Run) bool {
	return slices.ContainsFunc(runs, func(run remote.Run) bool { return AppliesCode(run) && !run.CreatedAt.After(ours.CreatedAt) })
}

// AppliedOf returns what the workspace's runs show of our run's configuration. cut is set if older ones were left
// out. Only a definite "no" counts as never applied.
func AppliedOf(ours remote.Run, runs []remote.Run, cut bool) record.AppliedCode {
	mayHaveApplied := func(run remote.Run) bool {
		if run.Configuration == "" {
			run.Configuration = ours.Configuration
		}
		return run.Configuration == ours.Configuration && AppliesCode(run)
	}
	if cut || slices.ContainsFunc(runs, mayHaveApplied) {
		return record.AppliedCode{Configuration: ours.Configuration}
	}
	return record.AppliedCode{Configuration: ours.Configuration, NeverUpTo: ours.ID}
}

// HasUnappliedCode reports whether nobody has applied the configuration of our run.
func HasUnappliedCode(ws *record.WorkspaceRows) bool {
	return ws.Applied.NeverUpTo != "" && ws.Applied.Configuration == ws.Run.Configuration
}
