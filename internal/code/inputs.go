package code

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Inputs are what a run of ours would evaluate a workspace's code with. They hold values, and are never stored.
type Inputs struct {
	// Configuration is the id of the configuration version.
	Configuration string
	// Workspace is the workspace's name, and Directory its working directory.
	Workspace, Directory string
	// OnAgent and Hosted are those of [remote.Workspace].
	OnAgent, Hosted bool
	// Variables has, for each name and category, the one that wins among the workspace's and its sets'. One whose
	// value is not known is marked as sensitive.
	Variables remote.Variables
	// HiddenSets is set if the token may not read the variables or some variable set, which might set or override any variable.
	HiddenSets bool
	// PassedToRuns names the variables that the workspace's current run was given for itself alone.
	PassedToRuns []string
}

// InputsOf returns the inputs of a workspace whose variables and sets are in the snapshot.
func InputsOf(w *remote.Workspace, s remote.WorkspaceSnapshot) Inputs {
	return Inputs{
		Configuration: w.Configuration, Workspace: w.Name, Directory: w.Directory, OnAgent: w.OnAgent, Hosted: w.Hosted,
		Variables: winners(s), HiddenSets: s.Sets.Hidden || s.Refusal != nil, PassedToRuns: w.PassedToRun,
	}
}

// winners returns the strongest variable of each name and category, in a fixed order. Sets of equal priority rank by their
// scope and owner, which are not read, so where they disagree the value is unknown.
func winners(s remote.WorkspaceSnapshot) remote.Variables {
	var priority, ordinary remote.Variables
	for _, set := range s.Sets.Visible {
		if set.Priority {
			priority = append(priority, set.Variables...)
		} else {
			ordinary = append(ordinary, set.Variables...)
		}
	}
	won := map[string]remote.Variable{}
	for _, rank := range []remote.Variables{ordinary, s.Variables, priority} {
		maps.Copy(won, merge(rank))
	}
	var variables remote.Variables
	for _, key := range slices.Sorted(maps.Keys(won)) {
		variables = append(variables, won[key])
	}
	return variables
}

// merge keys variables of one rank by name and category. It drops the rest of the environment, such as providers' logins.
func merge(rank remote.Variables) map[string]remote.Variable {
	merged := map[string]remote.Variable{}
	for _, v := range rank {
		if v.Env && !strings.HasPrefix(v.Name, "TF_VAR_") && !strings.HasPrefix(v.Name, "TF_CLI_ARGS") {
			continue
		}
		v.ID = ""
		key := fmt.Sprint(v.Name, " ", v.Env)
		if rival, ok := merged[key]; v.Sensitive || ok && rival != v {
			v = remote.Variable{Name: v.Name, Env: v.Env, Sensitive: true}
		}
		merged[key] = v
	}
	return merged
}

// Digest sums up all of the inputs that can change a reading, except the numbers in some counters. It leaves out
// PassedToRuns, which changes with every run and only adds to a message.
func (in Inputs) Digest(except []ref.Counter) string {
	keys := map[string][][]string{}
	for _, c := range except {
		keys[c.Variable] = append(keys[c.Variable], c.Key)
	}
	variables := slices.Clone(in.Variables)
	for name := range keys {
		if v := variables.Feeding(name); v != nil {
			v.Value = counter.Zero(v.Value, keys[name])
		}
	}
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q %q %q %t %t %t", in.Configuration, in.Workspace, in.Directory, in.OnAgent, in.Hosted, in.HiddenSets) // A hash takes every write.
	for _, v := range variables {
		_, _ = fmt.Fprintf(sum, " %q %q %t %t %t", v.Name, v.Value, v.Env, v.Sensitive, v.HCL)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
