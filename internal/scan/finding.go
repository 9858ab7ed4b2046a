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
	Severity Severity `json:"severity"`
	Reason   Reason   `json:"reason"`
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
	Fault   Severity = "fault"   // Something that should have a binding may have none.
	Warning Severity = "warning" // The bindings are complete all the same.
)

// A Reason is the stable name of what was found. docs/reference/scan.md describes each.
type Reason string

// The reasons.
//
//nolint:gosec // Names of findings, not credentials.
const (
	VersionHardCoded   Reason = "version_hard_coded"
	VersionComputed    Reason = "version_computed"
	VersionIgnored     Reason = "version_ignored"
	VersionMissing     Reason = "version_missing"
	CounterSensitive   Reason = "counter_sensitive"
	CounterUnusable    Reason = "counter_unusable"
	CounterShared      Reason = "counter_shared"
	CounterSplit       Reason = "counter_split"
	SecretPinned       Reason = "secret_pinned"
	SecretReadEarly    Reason = "secret_read_early"
	SecretWrittenTwice Reason = "secret_written_twice"
	WritesOwnSecret    Reason = "writes_own_secret"
	ValueNotFromVault  Reason = "value_not_from_vault"
	ValueNotStored     Reason = "value_not_stored"
	ValueNotFollowed   Reason = "value_not_followed"
	CannotRotate       Reason = "cannot_rotate"
	BindingWithheld    Reason = "binding_withheld"
	UnknownVersion     Reason = "unknown_version"
	UnknownValue       Reason = "unknown_value"
	UnknownSecret      Reason = "unknown_secret"
	UnknownVault       Reason = "unknown_vault"
	UnknownInstances   Reason = "unknown_instances"
	UnknownWorkspace   Reason = "unknown_workspace"
	ModuleMissing      Reason = "module_missing"
	VaultUnused        Reason = "vault_unused"

	SecretInState     Reason = "secret_in_state"
	SecretPlaceholder Reason = "secret_placeholder"
	NoInstances       Reason = "no_instances"
	GeneratedKey      Reason = "generated_key"
	CounterSideEffect Reason = "counter_side_effect"
	MayNotRotate      Reason = "may_not_rotate"
	SetWODropped      Reason = "set_wo_dropped"
	FileSkipped       Reason = "file_skipped"
)

func (r Reason) severity() Severity {
	if slices.Contains([]Reason{SecretInState, SecretPlaceholder, NoInstances, GeneratedKey, CounterSideEffect, MayNotRotate, SetWODropped, FileSkipped}, r) {
		return Warning
	}
	return Fault
}

// A fault is a finding of either severity without its addresses, so that the instances of one block can share it.
type fault struct {
	at              place
	reason          Reason
	message, remedy string
}

// findings holds the addresses that each fault concerns.
type findings map[fault][]string

func (fs findings) add(f fault, addresses ...string) { fs[f] = append(fs[f], addresses...) }

func (fs findings) sorted() []Finding {
	all := []Finding{}
	for f, addresses := range fs {
		all = append(all, Finding{f.at.file, f.at.line, f.reason.severity(), f.reason, distinct(addresses), f.message, f.remedy})
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason),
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
