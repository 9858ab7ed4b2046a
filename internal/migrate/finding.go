package migrate

import (
	"regexp"

	"github.com/wobump/wobump/internal/code"
)

// A Finding says what becomes of one place in the code.
type Finding struct {
	// File and Line are those from before the rewrite.
	File string `json:"file"`
	Line int    `json:"line"`
	// Address has no instance keys.
	Address string  `json:"address"`
	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	// Message and Remedy are clauses. What was moved has no remedy.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// With is set beside [ModuleShared]. It has the other root modules that must be migrated at the same time.
	With []string `json:"with,omitempty"`
}

// An Outcome says whether a place is rewritten.
type Outcome string

// The outcomes.
const (
	Moved Outcome = "moved" // It is rewritten, and scan then drafts its binding.
	Left  Outcome = "left"  // It stays as it is, and needs a person.
	Note  Outcome = "note"  // The rewrite has a consequence that a person should know.
)

// A Reason is the stable name of what was found. docs/migrating.md describes each.
type Reason string

// The reasons.
const (
	ModuleShared Reason = "module_shared"
)

// Findings are in the order of their files and lines.
type Findings []Finding

// Of returns what becomes of a use, if it is moved or left.
func (fs Findings) Of(use code.Use) (Finding, bool) {
	for _, f := range fs {
		if f.Outcome != Note && f.File == use.File && f.Line == use.Line && f.Address == withoutKeys(use.Address) {
			return f, true
		}
	}
	return Finding{}, false
}

var instanceKey = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]`)

func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }
