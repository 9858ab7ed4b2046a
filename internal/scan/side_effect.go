package scan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/lists"
)

// An otherArgument is an argument that is neither write-only nor a version attribute.
type otherArgument struct {
	of *instance
	field
}

// A trigger is an entry of an instance's replace_triggered_by.
type trigger struct {
	of *instance
	at place
	// attribute is empty if a change to any attribute causes the replacement.
	attribute string
}

// checkSideEffects warns of what else a bump changes. It returns the resources that are harmless to replace: each
// terraform_data that has no provisioner.
func (a *analysis) checkSideEffects(uses []*use) (replaced []string) {
	counter := uses[0].counter
	arguments := lists.Keep(a.otherArguments[counter], func(arg otherArgument) bool { return arg.of.ignoreChanges(arg.path) == nil })
	for _, arg := range arguments {
		if arg.of.resourceType() == "terraform_data" && arg.path[0] == "triggers_replace" && innerBlock(arg.of.Body, "provisioner") == nil {
			replaced = append(replaced, arg.of.address)
		}
	}
	replaced = distinct(replaced)
	warned := map[*instance]bool{}
	for _, arg := range arguments {
		if _, found := slices.BinarySearch(replaced, arg.of.address); !found {
			a.findings.add(fault{
				arg.at, CounterSideEffect, "raising var." + counter.variable + " may also change " + arg.name() + ", and wobump would then hold the run instead of applying it",
				"if you want that change, list the resource in the binding's allow_changes or allow_replace",
			}, arg.of.address)
		}
		a.warnOfTriggers(counter, arg.of, "", warned)
	}
	for _, u := range uses {
		only := u.version.path[0]
		if u.writesSecret() {
			only = "" // A secret's id and version change with its value.
		}
		a.warnOfTriggers(counter, u.of, only, warned)
	}
	return replaced
}

// warnOfTriggers warns of each resource that replace_triggered_by would replace, directly or in turn, when an instance
// changes. only is the one attribute that changes, or "" if any may.
func (a *analysis) warnOfTriggers(counter source, changed *instance, only string, warned map[*instance]bool) {
	for _, t := range slices.Concat(a.triggers[changed.name], a.triggers[changed.address]) {
		fires := only == "" || t.attribute == "" || t.attribute == only
		if fires && !warned[t.of] {
			warned[t.of] = true
			a.findings.add(fault{
				t.at, CounterSideEffect,
				"raising var." + counter.variable + " may replace this resource, because its replace_triggered_by names " + changed.Labels[0] + "." + changed.Labels[1] + ", and wobump would then hold the run instead of applying it",
				"if you want the replacement, list the resource in the binding's allow_replace; if not, remove that entry from replace_triggered_by",
			}, t.of.address)
			a.warnOfTriggers(counter, t.of, "", warned)
		}
	}
}

func (a *analysis) noteTriggers(i *instance) {
	list := innerAttribute(i.Body, "lifecycle", "replace_triggered_by")
	if list == nil {
		return
	}
	entries, _ := hcl.ExprList(list.Expr)
	for _, entry := range entries {
		t := i.traversalOf(entry)
		if len(t) < 2 {
			continue
		}
		named := 2
		if len(t) > named {
			if _, isKey := t[named].(hcl.TraverseIndex); isKey {
				named++
			}
		}
		found, address := trigger{of: i, at: placeOf(list.SrcRange)}, i.scope.prefix()+addressOf(t[:named])
		if len(t) > named {
			found.attribute = stepsOf(t)[named]
		}
		a.triggers[address] = append(a.triggers[address], found)
	}
}

// traversalOf returns a reference with its each.key or count.index filled in. It leaves out a key that is not known.
func (i *instance) traversalOf(expr hcl.Expression) hcl.Traversal {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return slices.Clip(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return append(i.traversalOf(e.Source), e.Traversal...)
	case *hclsyntax.IndexExpr:
		key, _ := i.scope.eval(e.Key, i.ctx).UnmarkDeep()
		if key.IsKnown() && (key.Type() == cty.String || key.Type() == cty.Number) {
			return append(i.traversalOf(e.Collection), hcl.TraverseIndex{Key: key})
		}
		return i.traversalOf(e.Collection)
	}
	// In a .tf.json file the reference is a string.
	if inner, err := parseExpression(literalText(expr), expr.Range()); err == nil && len(inner.Variables()) > 0 {
		return i.traversalOf(inner)
	}
	return nil
}
