package main

import (
	"regexp"
	"strings"
)

const (
	number     = `(0|[1-9]\d*)`
	identifier = `(` + number + `|\d*[A-Za-z-][0-9A-Za-z-]*)`
)

var semVer = regexp.MustCompile(`^` + number + `(\.` + number + `){2}(-` + identifier + `(\.` + identifier + `)*)?$`)

// chartVersion returns a version in the strict SemVer that Helm wants.
func chartVersion(version string) string {
	if bare := strings.TrimPrefix(version, "v"); semVer.MatchString(bare) {
		return bare
	}
	// "untagged" keeps a hash such as 0123456 from being a number with a leading zero, which SemVer forbids.
	return "0.0.0-untagged-" + strings.NewReplacer(".", "-", "_", "-").Replace(version)
}

// providerVersion gives an untagged build a plain version, since Terraform passes over a prerelease.
func providerVersion(version string) string {
	if bare := strings.TrimPrefix(version, "v"); semVer.MatchString(bare) {
		return bare
	}
	return "0.0.1"
}
