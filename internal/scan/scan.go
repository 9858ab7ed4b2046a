// Package scan reads Terraform code, and works out the bindings that would rotate it.
//
// It evaluates the code as far as that is possible without providers or state. Marks on the values
// say where each came from, so a version attribute leads back to its counter, and the write-only
// argument beside it to its secret. It runs nothing and calls nobody. No error or finding quotes a
// value other than a name.
package scan

import (
	"regexp"
	"slices"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// Options supply what the code leaves open.
type Options struct {
	// Workspace overrides the one that the code names. If it includes an organization, that overrides the code's too.
	Workspace string
	// Vars are values for root variables by name, written as for Terraform's -var. They override VarFiles.
	Vars map[string]string
	// VarFiles override the files that Terraform reads by itself, and a later one overrides an earlier one.
	VarFiles []string
	// Vaults are the names of vaults, by the address of whatever stands for each in the code.
	Vaults map[string]string
	// Run, if set, takes the place of Workspace, Vars and VarFiles: the code is evaluated as a run with these inputs would.
	Run *code.Inputs
}

// A Report is what a configuration's code shows.
type Report struct {
	// Workspace is empty if neither the code nor an option names one.
	Workspace string
	// Organization is the workspace's, if the option or the code names one.
	Organization string
	// Variables are the root module's, by name.
	Variables map[string]Variable
	// Counters feed a version attribute unchanged, whether or not their secrets were worked out.
	Counters []ref.Counter
	// Bindings are those that the code shows beyond doubt. Findings say why others are missing.
	Bindings []Binding
	// WithoutWorkspace are those that are withheld only because nothing names the workspace.
	WithoutWorkspace []Binding
	Findings         []Finding
	// InState are the data sources that keep a secret in state, whether or not a resource takes it.
	InState []InState
	// PlainWrites are the resources that write a secret with an ordinary argument, and so keep it in state too.
	PlainWrites []InState
	// Assumed are the root variables whose values in the code influenced the bindings. The workspace may set other
	// values.
	Assumed []string
}

// Complete reports whether no finding is a fault.
func (r *Report) Complete() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Fault })
}

// Read scans the root module in dir. It fails only on code or options that it cannot read, or that
// exceed a limit.
func Read(dir string, o Options) (*Report, error) { return Folder(dir, o).Report() }

// Report drafts the bindings. It fails as [Read] does.
func (r Root) Report() (*Report, error) {
	root, report, err := r.load()
	if err != nil {
		return nil, err
	}
	a := newAnalysis(r.options.Vaults)
	if a.walk(root); root.err == nil {
		a.finish(root, report)
	}
	if root.err != nil {
		return nil, root.err
	}
	return report, nil
}

var organizationName = regexp.MustCompile(`^\w[\w-]*$`)

// qualifiedWorkspace returns organization/name, so that a server for another organization refuses the binding. It
// leaves out an organization that is a placeholder, such as <ORG>.
func (r *Report) qualifiedWorkspace() string {
	if organizationName.MatchString(r.Organization) {
		return r.Organization + "/" + r.Workspace
	}
	return r.Workspace
}
