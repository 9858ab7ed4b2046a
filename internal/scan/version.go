package scan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/lists"
)

const makeCounter = "add a workspace variable with the same number, declare it in the root module, and "

// nameableCounter returns the source that a version is, unchanged, if a binding could name it.
func nameableCounter(version cty.Value) (source, bool) {
	from, ok := sourceOf(version)
	return from, ok && from.of == nil && !from.inList && lists.All(from.steps(), isNameableKey)
}

func isNameableKey(key string) bool {
	return key != "" && key == strings.TrimSpace(key) && !strings.ContainsFunc(key, func(r rune) bool { return !strconv.IsGraphic(r) })
}

// ignoredFault returns a fault if the version attribute is under ignore_changes.
func (u *use) ignoredFault() *fault {
	ignored := u.of.ignoreChanges(u.version.path)
	if ignored == nil || u.version.path == nil {
		return nil
	}
	return &fault{placeOf(ignored.SrcRange), VersionIgnored, u.version.name() + " is under ignore_changes, so raising the counter would change nothing", "remove it from ignore_changes"}
}

// versionFault returns nil if the version attribute is a usable counter, unchanged.
func (u *use) versionFault() *fault {
	v, marks := u.version, derivedMarks(u.version.Value)
	from, isSource := sourceOf(v.Value)
	switch {
	case v.path == nil:
		return &fault{v.at, VersionMissing, u.value.name() + " has no *_wo_version argument", addVersionRemedy(u.value)}
	case isSource && from.of == nil:
		return u.counterFault(from)
	case v.IsNull():
		return u.constantFault(VersionMissing, "is null")
	case v.IsKnown() && (hasMark[literalAt](v.Marks()) || !hasMark[computedBy](marks)):
		return u.constantFault(VersionHardCoded, "is hard-coded")
	case !v.IsKnown() && hasUnknownOrigin(marks):
		return unknownFault(v.at, UnknownVersion, v.name(), marks, "set it directly from a root variable")
	}
	return &fault{v.at, VersionComputed, v.name() + " comes from " + describeComputation(marks) + ", so wobump cannot set it", makeCounter + "use that variable directly"}
}

// constantFault returns the fault of a constant version, placed where the constant is written, which may be in another
// module.
func (u *use) constantFault(reason Reason, what string) *fault {
	f := &fault{u.version.at, reason, u.version.name() + " " + what, makeCounter + "use that variable instead"}
	for _, w := range marksOf[literalAt](u.version.Marks()) {
		if f.at = w.at; w.variable != "" {
			f.message += ", by the default of the module's variable " + w.variable
			f.remedy = makeCounter + "pass it as " + w.variable
		}
	}
	if counters := distinct(marksOf[fallbackFor](u.version.Marks())); len(counters) > 0 {
		f.message = fmt.Sprintf("%s falls back to a constant, because %s has no value", u.version.name(), counters[0])
		f.remedy = fmt.Sprintf("set %s to the current version number; if the workspace already sets it, pass the value to wobump scan with --var or --var-file", counters[0])
	}
	return f
}

// describeComputation names the step in a version's computation that best explains why wobump cannot set it.
func describeComputation(marks cty.ValueMarks) string {
	steps, sources := distinct(marksOf[computedBy](marks)), sourcesOf(marks)
	isClock := func(s source) bool { return s.of != nil && strings.HasPrefix(s.of.resourceType(), "time_") }
	switch resource := slices.IndexFunc(sources, func(s source) bool { return s.of != nil }); {
	case slices.Contains(steps, hash):
		return string(hash)
	case slices.Contains(steps, clock), slices.ContainsFunc(sources, isClock):
		return string(clock)
	case resource >= 0:
		return sources[resource].String()
	case len(steps) == 0:
		return "an expression"
	case slices.Contains(steps, arithmetic):
		return string(arithmetic)
	}
	return string(steps[0])
}

func (u *use) counterFault(from source) *fault {
	v := u.version
	unusable := func(why, remedy string) *fault {
		return &fault{v.at, CounterUnusable, fmt.Sprintf("%s comes from %s, which %s", v.name(), from, why), remedy}
	}
	if hidden := marksOf[sensitiveAt](v.Marks()); len(hidden) > 0 {
		first := slices.MinFunc(hidden, func(a, b sensitiveAt) int { return strings.Compare(a.at.String(), b.at.String()) })
		return &fault{
			first.at, CounterSensitive, fmt.Sprintf("this makes %s sensitive, so a plan would hide its new number", v.name()),
			fmt.Sprintf("keep %s out of sensitive variables and values; a counter is not a secret", from),
		}
	}
	switch _, nameable := nameableCounter(u.version.Value); {
	case from.inList:
		return unusable("is in a list or a set", "use a map instead, because a binding names its counter by key")
	case !nameable:
		return unusable("has a key that a binding cannot name", "use a key that is not empty, and has no control characters or spaces at its ends")
	case u.of.scope.variables[from.variable].Ephemeral:
		return unusable("is ephemeral", "move the counter to its own variable that is not ephemeral")
	case !mayBeCounter(v.Value):
		return unusable("is not a whole number", "change it to a whole number; applying that change sends the value once")
	case u.bumpMayChange(v.Marks()):
		return unusable("also decides whether the counter is used", "use the counter with no condition on its number")
	}
	return nil
}

// mayBeCounter reports whether a value is a whole number, or could be one in the workspace.
func mayBeCounter(v cty.Value) bool {
	if v.IsKnown() {
		return v.IsNull() || isWholeNumber(v)
	}
	return slices.ContainsFunc([]cty.Type{cty.Number, cty.String, cty.DynamicPseudoType}, v.Type().Equals)
}

// bumpMayChange reports whether a value with these marks is derived from the use's counter.
func (u *use) bumpMayChange(marks cty.ValueMarks) bool {
	counter, ok := nameableCounter(u.version.Value)
	return ok && marks.Has(derivedFrom(counter))
}
