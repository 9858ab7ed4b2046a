package preflight

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// The reasons that only seeding has.
const (
	NotDeclared      reason.Code = "variable_not_declared"
	NoValue          reason.Code = "variable_without_value"
	NotOnlyCounters  reason.Code = "not_only_counters"
	SuppliedBySet    reason.Code = "variable_in_set"
	ValueChangesPlan reason.Code = "value_changes_plan"
	WorkspaceChanged reason.Code = "workspace_changed"
	CreatedMeanwhile reason.Code = "created_meanwhile"
	CodeUnread       reason.Code = "unread"
)

// presentValue returns a workspace variable with the value that the code gives it, or the reason why none may be created.
func presentValue(name string, bound []ref.Counter, code *scan.Report) (remote.Variable, Findings) {
	in, declared := code.Variables[name]
	var refusal Findings
	switch {
	case !declared:
		refusal = findingf(Fault, NotDeclared, "The code declares no variable %s. Correct the binding, or name the workspace's root module.", name)
	case in.Sensitive:
		refusal = findingf(Fault, reason.Code(scan.CounterSensitive), "%s: %s is sensitive, so plans would hide its counters. Keep them in a variable without that mark; a counter is no secret.", in.Where, name)
	case in.Ephemeral:
		refusal = findingf(Fault, NotOnlyCounters, "%s: %s is ephemeral, so it cannot feed a version attribute. Give the counter a variable of its own.", in.Where, name)
	case in.Value == cty.NilVal || in.Value.IsNull() || !in.Value.IsWhollyKnown():
		refusal = findingf(Fault, NoValue, "%s: the code gives %s no value that wobump can be sure of. Give it a default, which is the number that the workspace was last applied with, "+
			"or 1 for a new counter; commit and apply that, and seed again. Or pass that number to wobump seed DIR, by --var or --var-file.", in.Where, name)
	default:
		refusal = onlyCounters(name, bound, code)
	}
	if refusal != nil {
		return remote.Variable{}, refusal
	}
	if in.Value.Type() == cty.String {
		return remote.Variable{Name: name, Value: in.Value.AsString()}, nil
	}
	return remote.Variable{Name: name, Value: counter.Spell(in.Value), HCL: counter.IsMap(in.Value)}, nil
}

// keepsItsType reports whether the workspace's copy of a value gives Terraform the same type. A number is created as plain
// text, so without a declared type it becomes a string, which an expression or a trigger can tell from it.
func keepsItsType(in scan.Variable) bool { return in.Typed || in.Value.Type() != cty.Number }

// onlyCounters refuses a value with more than counters, because the workspace's copy would override later edits of it.
func onlyCounters(name string, bound []ref.Counter, code *scan.Report) Findings {
	in, known := code.Variables[name], map[string]bool{}
	for _, c := range slices.Concat(bound, code.Counters) {
		known[c.String()] = true
	}
	var others, unbound []string
	walk(ref.Counter{Variable: name}, in.Value, func(at ref.Counter, leaf cty.Value) {
		if _, err := counter.Parse(counter.Spell(leaf)).Read(nil); err != nil {
			others = append(others, at.String())
		} else if !known[at.String()] {
			unbound = append(unbound, at.String())
		}
	})
	switch {
	case len(others)+len(unbound) == 0:
		return nil
	case len(others) == 0:
		return append(findingf(Fault, NotOnlyCounters, "%s: %s has numbers that are not seen to feed a version attribute (%s), and a copy in the workspace would outrank every later edit of the code. "+
			"If they are counters, bind them, or let scan see their use: run wobump seed DIR with the modules installed, and the workspace's values by --var or --var-file. "+
			"If not, move the counters to a variable of their own.", in.Where, name, phrase.List(unbound, 5)), scanGaps(code)...)
	case others[0] == name:
		return findingf(Fault, reason.VariableNotInteger, "%s: %s is neither a whole number nor a map of them. Give the counter a variable of its own, of type number.", in.Where, name)
	}
	return findingf(Fault, NotOnlyCounters, "%s: %s holds more than counters (%s), and a copy in the workspace would outrank every later edit of the code. "+
		"Split it: move the counters to a variable of their own, such as %[2]s_versions of type map(number), feed the version attributes from that, and bind it.",
		in.Where, name, phrase.List(others, 5))
}

// scanGaps warns of the code that scan could not follow, because a counter may be used there.
func scanGaps(code *scan.Report) (findings Findings) {
	for _, f := range code.Findings {
		if slices.Contains([]scan.Reason{scan.ModuleMissing, scan.UnknownVersion, scan.UnknownInstances, scan.NoInstances}, f.Reason) {
			findings = append(findings, findingf(Warning, reason.Code(f.Reason), "%s: in %s, %s. To mend it: %s.", f.Where(), phrase.List(f.Addresses, 1), f.Message, f.Remedy)...)
		}
	}
	return findings
}

// walk visits each leaf of a value. An empty map or object counts as a leaf.
func walk(at ref.Counter, value cty.Value, visit func(ref.Counter, cty.Value)) {
	if !counter.IsMap(value) || value.LengthInt() == 0 {
		visit(at, value)
		return
	}
	for key, member := range value.Elements() {
		walk(ref.Counter{Variable: at.Variable, Key: append(slices.Clip(at.Key), key.AsString())}, member, visit)
	}
}
