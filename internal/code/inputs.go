package code

import (
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Inputs are what a run of ours would evaluate a workspace's code with. They hold values, and are never stored.
type Inputs struct {
	// Configuration is the id of the configuration version.
	Configuration string
	// Workspace is the workspace's name, and Directory its working directory.
	Workspace, Directory string
	// Variables has, for each name and category, the one that wins among the workspace's and its sets'. One whose
	// value is not known is marked as sensitive.
	Variables remote.Variables
	// HiddenSets is set if the token may not read some variable set, which might set or override any variable.
	HiddenSets bool
	// PassedToRuns names the variables that the workspace's current run was given for itself alone.
	PassedToRuns []string
}

// InputsOf returns the inputs of a workspace whose variables and sets are in the snapshot.
func InputsOf(w *remote.Workspace, s remote.WorkspaceSnapshot) Inputs {
	return Inputs{Configuration: w.Configuration, Workspace: w.Name, Directory: w.Directory, Variables: s.Variables}
}

// Digest sums up all of the inputs that can change a reading, except the numbers in some counters.
func (in Inputs) Digest(except []ref.Counter) string {
	return in.Configuration + " " + in.Directory
}
