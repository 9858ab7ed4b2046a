package migrate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/scan"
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

// A Reason is the stable name of what was found. docs/reference/migrating.md describes each.
type Reason string

// The reasons. Where scan would draft no binding after the rewrite, the reason is one of scan's instead.
const (
	WriteOnly Reason = "write_only"
	Ephemeral Reason = "ephemeral"
	Counter   Reason = "counter"

	NoTwin           Reason = "no_twin"
	TwinUnsafe       Reason = "twin_unsafe"
	TooOld           Reason = "too_old"
	ArgumentIgnored  Reason = "argument_ignored"
	ArgumentRead     Reason = "argument_read"
	SourceUnsuited   Reason = "source_unsuited"
	NotAlwaysSecret  Reason = "not_always_secret"
	OtherSource      Reason = "other_source"
	ValueShared      Reason = "value_shared"
	ModuleShared     Reason = "module_shared"
	OtherCaller      Reason = "other_caller"
	ModuleNotLocal   Reason = "module_not_local"
	FileNotEditable  Reason = "file_not_editable"
	GeneratedInState Reason = "generated_in_state"
	NotFollowed      Reason = "not_followed"
	StaysInState     Reason = "stays_in_state"

	AfterSwitch Reason = "after_switch"
)

// IsMeant reports whether the reason says that a literal version is no oversight, since its value must not be sent again.
func (r Reason) IsMeant() bool {
	return r == Reason(scan.SecretPlaceholder) || r == Reason(scan.GeneratedKey)
}

// A refusal is why something is left.
type refusal struct {
	reason Reason
	advice
	with []string
}

func refuse(reason Reason, message, remedy string) *refusal {
	return &refusal{reason: reason, advice: advice{message, remedy}}
}

// Where returns file:line.
func (f Finding) Where() string { return f.File + ":" + strconv.Itoa(f.Line) }

func where(r hcl.Range) string { return Finding{File: r.Filename, Line: r.Start.Line}.Where() }

// Findings are in the order of their files and lines.
type Findings []Finding

// Of returns what becomes of a use, if it is moved or left.
func (fs Findings) Of(use code.Use) (found Finding, ok bool) {
	address := withoutKeys(use.Address)
	for _, f := range fs {
		switch {
		case f.Outcome == Note || f.Address != address:
		case f.File == use.File && f.Line == use.Line:
			return f, true
		// The finding for a version lies where that is written, and not where the secret is given.
		case use.Status == code.UseNoCounter && (!ok || f.Reason == Counter):
			found, ok = f, true
		}
	}
	return found, ok
}

// With returns the findings that have an outcome.
func (fs Findings) With(outcome Outcome) Findings {
	return lists.Keep(fs, func(f Finding) bool { return f.Outcome == outcome })
}

// sorted also drops the repeats that instances and roots give.
func (fs Findings) sorted() Findings {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Outcome, b.Outcome), cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(fs, compare)
	return slices.CompactFunc(fs, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func withoutKeys(address string) string { return string(plan.BlockOf(address)) }
