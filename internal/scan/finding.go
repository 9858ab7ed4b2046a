package scan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
)

// A Finding is something that keeps a binding from being drafted, or a warning.
type Finding struct {
	File string `json:"file"`
	// Line is 0 where there is none.
	Line     int      `json:"line"`
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	// Addresses are the instances that it concerns.
	Addresses []string `json:"addresses"`
	Message   string   `json:"message"`
	Remedy    string   `json:"remedy"`
}

// Where returns file:line.
func (f Finding) Where() string { return place{f.File, f.Line}.String() }

// A Severity says whether a finding leaves the bindings incomplete.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // Something that should have a binding may have none.
	Warning Severity = "warning" // The bindings are complete all the same.
)

// A Code names a kind of finding. docs/scan.md describes each.
type Code string

// The codes.
//
//nolint:gosec // Names of findings, not credentials.
const (
	VersionHardCoded   Code = "version_hard_coded"
	VersionComputed    Code = "version_computed"
	VersionIgnored     Code = "version_ignored"
	VersionMissing     Code = "version_missing"
	CounterSensitive   Code = "counter_sensitive"
	CounterUnusable    Code = "counter_unusable"
	CounterShared      Code = "counter_shared"
	CounterSplit       Code = "counter_split"
	SecretPinned       Code = "secret_pinned"
	SecretReadEarly    Code = "secret_read_early"
	SecretWrittenTwice Code = "secret_written_twice"
	WritesOwnSecret    Code = "writes_own_secret"
	ValueNotFromVault  Code = "value_not_from_vault"
	ValueNotStored     Code = "value_not_stored"
	ValueNotFollowed   Code = "value_not_followed"
	BindingWithheld    Code = "binding_withheld"
	UnknownVersion     Code = "unknown_version"
	UnknownValue       Code = "unknown_value"
	UnknownSecret      Code = "unknown_secret"
	UnknownVault       Code = "unknown_vault"
	UnknownInstances   Code = "unknown_instances"
	UnknownWorkspace   Code = "unknown_workspace"
	ModuleMissing      Code = "module_missing"
	VaultUnused        Code = "vault_unused"

	SecretInState     Code = "secret_in_state"
	SecretPlaceholder Code = "secret_placeholder"
	NoInstances       Code = "no_instances"
	GeneratedKey      Code = "generated_key"
	CounterSideEffect Code = "counter_side_effect"
)

func (c Code) severity() Severity {
	if slices.Contains([]Code{SecretInState, SecretPlaceholder, NoInstances, GeneratedKey, CounterSideEffect}, c) {
		return Warning
	}
	return Error
}

// A fault is a finding without its addresses. The instances of one block mostly share theirs.
type fault struct {
	at              place
	code            Code
	message, remedy string
}

// findings holds the addresses that each fault concerns.
type findings map[fault][]string

func (fs findings) add(f fault, addresses ...string) { fs[f] = append(fs[f], addresses...) }

func (fs findings) sorted() []Finding {
	all := []Finding{}
	for f, addresses := range fs {
		all = append(all, Finding{f.at.file, f.at.line, f.code, f.code.severity(), distinct(addresses), f.message, f.remedy})
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Remedy, b.Remedy))
	})
	return all
}

// distinct returns a sorted copy without repeats, and never nil.
func distinct[T cmp.Ordered](items []T) []T {
	items = append([]T{}, items...)
	slices.Sort(items)
	return slices.Compact(items)
}

// A place is a line of a file. The line is 0 where there is none.
type place struct {
	file string
	line int
}

func placeOf(r hcl.Range) place { return place{r.Filename, r.Start.Line} }

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}
