package config

import (
	"regexp"

	"github.com/wobump/wobump/internal/plan"
)

// The parts of a Terraform address.
const (
	identifier = `[\pL_][\pL\pN_-]*`
	quotedKey  = `"(?:[^"\\]|\\.)*"`
	instance   = identifier + `(?:\[(?:\d+|` + quotedKey + `)\])?`
	module     = `module\.` + instance
	wildStep   = `[\pL\pN_*-]+(?:\[(?:[\d*]+|` + quotedKey + `)\]\*?)?`
)

var (
	exactAddress = regexp.MustCompile(`^(?:` + module + `\.)*(?:data\.)?` + identifier + `\.` + instance + `$`)
	// A wildcard may stand for any number of steps, so only each step's form can be checked.
	wildAddress = regexp.MustCompile(`^` + wildStep + `(?:\.` + wildStep + `)*$`)
)

// addresses returns nil for an empty list, so that it compares equal to one that is left out.
func addresses(list []plan.Pattern, at place) (patterns []plan.Pattern) {
	for i, pattern := range list {
		checkAddress(pattern, at.item(i))
		patterns = append(patterns, pattern)
	}
	return patterns
}

func checkAddress(pattern plan.Pattern, at place) {
	form := exactAddress
	if pattern.HasWildcard() {
		form = wildAddress
	}
	if !form.MatchString(string(pattern)) {
		at.reject("the value is not the address of a resource or module",
			`write the address as "terraform state list" prints it, such as module.app.helm_release.api, in quotes if it has brackets`)
	}
}
