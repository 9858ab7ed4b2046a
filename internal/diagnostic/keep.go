package diagnostic

import (
	"regexp"
	"slices"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

const (
	maxName       = 200
	maxLineNumber = 999_999

	identifier = `[A-Za-z_][\w-]*`
	resource   = `(?:(?:data|ephemeral|action)\.)?` + identifier + `\.` + identifier
	provider   = `provider\["[a-z0-9.-]+/[\w-]+/[\w-]+"\](?:\.` + identifier + `)?`
)

var (
	addressForm = regexp.MustCompile(`^(?:module\.` + identifier + `\.)*(?:` + resource + `|` + provider + `)$`)
	fileForm    = regexp.MustCompile(`^[\w./-]+\.(?:tf|tofu|tfvars)(?:\.json)?$`)
)

// summaries are those of Terraform's own that say what to look for on call.
var summaries = []string{
	"Error acquiring the state lock",
	"Error in function call",
	"Failed to download module",
	"Failed to install provider",
	"Failed to load plugin schemas",
	"Failed to query available provider packages",
	"Failed to save state",
	"Inconsistent dependency lock file",
	"Instance cannot be destroyed",
	"Invalid count argument",
	"Invalid for_each argument",
	"Invalid function argument",
	"Invalid index",
	"Invalid provider configuration",
	"Invalid use of ephemeral value",
	"Invalid value for input variable",
	"Invalid value for variable",
	"Missing required argument",
	"Moved resource instances excluded by targeting",
	"No value for required variable",
	"Plugin did not respond",
	"Provider configuration not present",
	"Provider produced inconsistent final plan",
	"Provider produced inconsistent result after apply",
	"Reference to undeclared input variable",
	"Reference to undeclared resource",
	"Resource precondition failed",
	"Saved plan is stale",
	"Unsupported Terraform Core version",
	"Unsupported argument",
	"Unsupported attribute",
}

// keep returns those fields of an error that cannot hold a value.
func keep(seen remote.Diagnostic) (kept remote.Diagnostic) {
	address := seen.Address
	if !fits(address, addressForm) {
		// An instance key is a value, and may come from a secret that the code does not mark as sensitive.
		address = string(plan.BlockOf(address))
	}
	if fits(address, addressForm) {
		kept.Address = address
	}
	if fits(seen.File, fileForm) && seen.Line > 0 && seen.Line <= maxLineNumber {
		kept.File, kept.Line = seen.File, seen.Line
	}
	if slices.Contains(summaries, seen.Summary) {
		kept.Summary = seen.Summary
	}
	return kept
}

func fits(name string, form *regexp.Regexp) bool {
	return len(name) <= maxName && form.MatchString(name)
}
