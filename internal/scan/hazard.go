package scan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
)

// This file knows the resources whose providers mishandle a write-only argument, however well it is wired.

// hazard returns what the provider would do wrong with one of the resource's uses, or nil.
func (finder *useFinder) hazard(u *use) *fault {
	switch u.of.resourceType() + "." + u.value.name() {
	case "helm_release.set_wo":
		return u.droppedOnUpgrade()
	case "kubernetes_secret.data_wo", "kubernetes_secret.binary_data_wo", "kubernetes_secret_v1.data_wo", "kubernetes_secret_v1.binary_data_wo":
		return finder.failingUpdate(u)
	}
	return nil
}

// droppedOnUpgrade warns of a release that gets its write-only values only in an upgrade that raises their revision.
func (u *use) droppedOnUpgrade() *fault {
	if u.flag("reuse_values") == code.Yes && u.flag("reset_values") == code.No || isEmpty(u.value) {
		return nil
	}
	return &fault{
		u.value.at, SetWODropped, "any upgrade of the release that does not raise set_wo_revision drops the values of set_wo, with no error",
		"put the values in a kubernetes_secret_v1 and give the chart its name; or set reuse_values = true without reset_values, but then Helm also keeps values that you remove and the old chart's defaults",
	}
}

// failingUpdate finds a Kubernetes secret that a bump cannot update in place.
func (finder *useFinder) failingUpdate(u *use) *fault {
	replaced := finder.replacedByBump(u)
	if replaced == code.Yes {
		return nil
	}
	updated := replaced == code.No && u.unknownCount == nil
	immutable, split := u.immutable(updated), finder.splitMaps(u, updated)
	if immutable == nil || split != nil && split.reason == CannotRotate {
		return split
	}
	return immutable
}

// replacedByBump says whether a bump makes a Kubernetes secret anew, which sends both of its maps.
func (finder *useFinder) replacedByBump(u *use) code.Answer {
	answer := code.No
	if u.of.hasReplaceTrigger() {
		answer = code.Maybe
	}
	for _, f := range finder.others {
		switch {
		// In a .tf.json file the block is one argument.
		case !slices.Contains([]string{"metadata", "metadata.0.name", "metadata.0.generate_name", "metadata.0.namespace"}, f.name()):
		case u.bumpMayChange(derivedMarks(f.Value)):
			return code.Yes
		case !f.IsWhollyKnown():
			answer = code.Maybe
		}
	}
	return answer
}

// immutable finds a secret that refuses an update. updated is set if a bump is certain to try one.
func (u *use) immutable(updated bool) *fault {
	at, remedy := u.of.placeOf("immutable"), "remove immutable and apply the change, which replaces the Kubernetes secret once"
	switch immutable := u.flag("immutable"); {
	case immutable == code.No:
		return nil
	case immutable == code.Yes && updated:
		return &fault{at, CannotRotate, "the Kubernetes secret is immutable, so every rotation fails to apply", remedy}
	}
	return &fault{at, MayNotRotate, "a rotation fails to apply if the Kubernetes secret is immutable and is not replaced", remedy}
}

// splitMaps finds a secret with a second write-only map that a bump would not send. An update puts what it sends in
// place of all the secret's data.
func (finder *useFinder) splitMaps(u *use, updated bool) *fault {
	i := slices.IndexFunc(finder.uses, func(other *use) bool { return other != u })
	if i < 0 || !u.hasCounter() {
		return nil
	}
	other := finder.uses[i]
	if other.counter == u.counter || other.version.IsNull() || isEmpty(other.value) {
		return nil
	}
	stays := other.ignoredFault() != nil || (other.hasCounter() || other.version.IsKnown()) && !u.bumpMayChange(derivedMarks(other.version.Value))
	hasKeys := other.doubt() == "" && (other.value.IsKnown() || other.takesSecret())
	// If the fix changed only the other revision, its apply would delete this map's keys.
	remedy := "use one counter for both revisions, and start it above both current numbers, so that the next apply sends both maps"
	if updated && stays && hasKeys {
		return &fault{u.version.at, CannotRotate, "a rotation raises " + u.version.name() + " but not " + other.version.name() + ", which deletes the keys of " + other.value.name(), remedy}
	}
	return &fault{u.version.at, MayNotRotate, "a rotation deletes any keys of " + other.value.name() + ", unless it also changes " + other.version.name() + " or replaces the secret", remedy}
}

// flag says whether an argument of the use's resource is true, before and after a bump.
func (u *use) flag(name string) code.Answer {
	value := u.of.argument(name)
	switch set, known := convertKnown(value, cty.Bool); {
	case value.IsNull():
		return code.No
	case !known, !u.of.followsCode(name), u.bumpMayChange(derivedMarks(value)):
		return code.Maybe
	case set.True():
		return code.Yes
	}
	return code.No
}

func isEmpty(f field) bool {
	parts, known := f.parts()
	return f.IsNull() || known && len(parts) == 0
}
