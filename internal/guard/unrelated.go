package guard

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// keptDependencies bounds what is remembered of a targeted plan.
const keptDependencies = 50

// holdUnrelated has a verdict hold a run for its other changes.
func holdUnrelated(ws *record.WorkspaceRows, v *record.Verdict, changes []plan.Unrelated) {
	elsewhere := addresses(changes, func(c plan.Unrelated) bool { return !c.OnDelivered })
	dependencies := knownDependencies(ws, v.Deliveries, elsewhere)
	if len(ws.Run.Targets) > 0 {
		dependencies, v.Dependencies = elsewhere, elsewhere[:min(len(elsewhere), keptDependencies)]
	}
	v.Hold, v.Elsewhere = reason.UnrelatedChanges, len(elsewhere) > 0 && !moves(changes)
	v.Separable = separable(changes, dependencies)
	v.Message = "The plan also changes " + Describe(changes) + ", so wobump did not apply it." + confirmOrDiscard + Advice(changes, dependencies)
}

// knownDependencies returns those of some addresses that the code, or an earlier targeted plan, shows the deliveries to depend on.
func knownDependencies(ws *record.WorkspaceRows, d record.Deliveries, addresses []string) []string {
	var patterns []plan.Pattern
	for _, r := range ws.Counted(d) {
		if b := ws.Binding(r.BindingID); b != nil && d.MayDeliver(r) {
			patterns = append(patterns, b.Code.DependsOn...)
		}
	}
	found := plan.Covered(addresses, patterns)
	if shown := ws.Dependencies; shown.Configuration == ws.Run.Configuration && lists.ContainsAll(d.Addresses(), shown.Of) {
		found = lists.Union(found, lists.Keep(shown.On, func(address string) bool { return slices.Contains(addresses, address) }))
	}
	return found
}

// Advice says what would keep some changes from holding every rotation, in sentences that each begin with a space.
// dependencies are the addresses among them on which the rotated resources are known to depend.
func Advice(changes []plan.Unrelated, dependencies []string) (advice string) {
	add := func(format string, test func(plan.Unrelated) bool) {
		if found := addresses(changes, test); len(found) > 0 {
			advice += fmt.Sprintf(format, phrase.List(found, 3))
		}
	}
	dependencies = lists.Union(dependencies)
	isDependency := func(c plan.Unrelated) bool {
		_, found := slices.BinarySearch(dependencies, c.Address)
		return found
	}
	add(" The rotation depends on %s, so a targeted run would include that change too.", isDependency)
	add(" If every plan shows this change of %s, add the attribute to the resource's ignore_changes.", func(c plan.Unrelated) bool {
		return c.Kind == plan.Drifted && (c.OnDelivered || isDependency(c))
	})
	add(" If every rotation should replace %s, add it to the binding's allow_replace.", func(c plan.Unrelated) bool { return c.Kind == plan.Replaced })
	add(" The workspace uses its own encryption key (HYOK), so its plans may hide a change of a sensitive value. "+
		"To accept every update of %s, hidden or not, add it to the binding's allow_changes.",
		func(c plan.Unrelated) bool { return c.Kind == plan.Redacted })
	switch {
	case moves(changes):
		advice += " A targeted run cannot leave out a moved resource."
	case separable(changes, dependencies):
		advice += " To leave such changes out of every rotation, set targeted: on_drift on the binding."
	}
	return advice
}

// separable reports whether a targeted run would be free of some changes, as far as their dependencies are known.
func separable(changes []plan.Unrelated, dependencies []string) bool {
	return TargetingLands(changes) && len(dependencies) == 0
}

// TargetingLands reports whether a targeted run would be free of some changes, unless its targets depend on them.
func TargetingLands(changes []plan.Unrelated) bool {
	return !moves(changes) && !slices.ContainsFunc(changes, func(c plan.Unrelated) bool { return c.OnDelivered })
}

// moves reports whether a resource moves. Terraform then refuses any targeted plan that leaves out its old or its new address.
func moves(changes []plan.Unrelated) bool {
	return slices.ContainsFunc(changes, func(c plan.Unrelated) bool { return c.Kind == plan.Moved })
}

func addresses(changes []plan.Unrelated, test func(plan.Unrelated) bool) (found []string) {
	for _, c := range changes {
		if test(c) {
			found = append(found, c.Address)
		}
	}
	return found
}

// Describe names the first few changes, each with what differs.
func Describe(changes []plan.Unrelated) string {
	const shown = 10
	descriptions := make([]string, len(changes))
	for i, c := range changes[:min(len(changes), shown)] {
		descriptions[i] = c.Address + " (" + phrase.List(c.Details, 5) + ")"
	}
	return phrase.List(descriptions, shown)
}
