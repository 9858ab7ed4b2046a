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
		refusal = findingf(Fault, NotDeclared, "The code declares no variable %s. Correct the binding, or check that this code is the workspace's root module.", name)
	case in.Sensitive:
		refusal = findingf(Fault, reason.Code(scan.CounterSensitive), "%s: %s is sensitive, so plans would hide its counters. Keep the counters in a variable that is not sensitive. A counter is not a secret.", in.Where, name)
	case in.Ephemeral:
		refusal = findingf(Fault, NotOnlyCounters, "%s: %s is ephemeral, so a *_wo_version argument cannot use it. Move the counter to its own variable that is not ephemeral.", in.Where, name)
	case in.Value == cty.NilVal || in.Value.IsNull() || !in.Value.IsWhollyKnown():
		refusal = findingf(Fault, NoValue, "%s: wobump cannot tell the value of %s from the code. Give it a default: the number of the workspace's last apply, "+
			"or 1 for a new counter. Commit and apply the change, then run wobump seed again. Or pass the number to wobump seed DIR with --var or --var-file.", in.Where, name)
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
		return append(findingf(Fault, NotOnlyCounters, "%s: %s has numbers that wobump does not see in any *_wo_version argument (%s). A copy in the workspace would override every later edit of the code. "+
			"If they are counters, bind them, or run terraform get and then wobump seed DIR with the workspace's values in --var or --var-file. "+
			"If they are not, move the counters to their own variable.", in.Where, name, phrase.List(unbound, 5)), scanGaps(code)...)
	case others[0] == name:
		return findingf(Fault, reason.VariableNotInteger, "%s: %s is not a whole number or a map of whole numbers. Move the counter to its own variable of type number.", in.Where, name)
	}
	return findingf(Fault, NotOnlyCounters, "%s: %s holds more than counters (%s). A copy in the workspace would override every later edit of the code. "+
		"Move the counters to their own variable, such as %[2]s_versions of type map(number). Set the *_wo_version arguments from that variable, and bind it.",
		in.Where, name, phrase.List(others, 5))
}

// scanGaps warns of the code that scan could not follow, because a counter may be used there.
func scanGaps(code *scan.Report) (findings Findings) {
	for _, f := range code.Findings {
		if slices.Contains([]scan.Reason{scan.ModuleMissing, scan.UnknownVersion, scan.UnknownInstances, scan.NoInstances}, f.Reason) {
			findings = append(findings, findingf(Warning, reason.Code(f.Reason), "%s: in %s, %s. To fix it: %s.", f.Where(), phrase.List(f.Addresses, 1), f.Message, f.Remedy)...)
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
