// Package scan reads Terraform code, and works out the bindings that would rotate it.
//
// It evaluates the code as far as that is possible without providers or state. Marks on the values
// say where each came from, so a version attribute leads back to its counter, and the write-only
// argument beside it to its secret. It runs nothing and calls nobody. No error or finding quotes a
// value other than a name.
package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/rotation"
)

// Options supply what the code leaves open.
type Options struct {
	// Workspace beats the one that the code names.
	Workspace string
	// Vars are values for root variables by name, written as for Terraform's -var. They beat VarFiles.
	Vars map[string]string
	// VarFiles beat the files that Terraform reads by itself, and each beats those before it.
	VarFiles []string
	// Vaults are the names of vaults, by the address of whatever stands for each in the code.
	Vaults map[string]string
}

// A Report is what a configuration's code shows.
type Report struct {
	// Workspace is empty if neither the code nor an option names one.
	Workspace string
	// Variables are the root module's, by name.
	Variables map[string]Variable
	// Counters feed a version attribute unchanged, whether or not their secrets were worked out.
	Counters []rotation.Counter
}

// Read scans the root module in dir. It fails only on code or options that it cannot read, or that
// exceed a limit.
func Read(dir string, o Options) (*Report, error) {
	root, report, err := load(dir, o)
	if err != nil {
		return nil, err
	}
	root.all(func(i *instance) {
		if i.Type != "resource" {
			return
		}
		for _, s := range surveyOf(i).sites {
			if from, ok := sourceOf(s.version.Value); ok && from.of == nil && !from.listed {
				report.Counters = append(report.Counters, from.counter())
			}
		}
	})
	slices.SortFunc(report.Counters, func(a, b rotation.Counter) int { return strings.Compare(a.String(), b.String()) })
	report.Counters = slices.CompactFunc(report.Counters, func(a, b rotation.Counter) bool { return a.String() == b.String() })
	if root.err != nil {
		return nil, root.err
	}
	return report, nil
}

func load(dir string, o Options) (*scope, *Report, error) {
	paths, err := filesIn(dir, ".tf")
	if err != nil {
		return nil, nil, fmt.Errorf("%w; name the folder that holds the root module", err)
	} else if len(paths) == 0 {
		return nil, nil, fmt.Errorf("%s has no .tf or .tf.json file; name the folder that holds the root module", dir)
	}
	root, err := readCode(dir, paths)
	if err != nil {
		return nil, nil, err
	}
	e := &evaluation{workspace: cty.DynamicVal.Mark(undecided{"the workspace's name is not known"})}
	if e.library, err = openLibrary(dir); err != nil {
		return nil, nil, err
	}
	if e.variables, err = readVariables(root, o); err != nil {
		return nil, nil, err
	}
	report := &Report{Variables: e.variables}
	if named := cmp.Or(o.Workspace, root.workspace()); named != "" {
		workspace, err := rotation.ParseWorkspace(named, "")
		if err != nil {
			return nil, nil, fmt.Errorf("the workspace cannot be used: %w", err)
		}
		if report.Workspace = string(workspace); !workspace.IsID() {
			e.workspace = cty.StringVal(report.Workspace)
		}
	}
	return e.newScope(root, nil), report, nil
}
