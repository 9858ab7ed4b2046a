package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Fault is one thing wrong with a configuration.
type Fault struct {
	// File is the file's path, or the name of the flag or environment variable at fault.
	File string
	// Line is 0 if the fault lies on no line.
	Line int
	// Key is the path to the value, such as bindings[2].secret, or empty for a file as a whole.
	Key           string
	Cause, Remedy string
}

// String returns "file:line: key: cause; remedy", less the parts that the fault does not have.
func (f Fault) String() string {
	place := f.File
	if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	if f.Key != "" {
		place += ": " + f.Key
	}
	return place + ": " + f.Cause + "; " + f.Remedy
}

// Faults are all that is wrong with a configuration.
type Faults []Fault //nolint:errname // A list, named for what it holds.

// Error prints one fault on each line.
func (fs Faults) Error() string {
	lines := make([]string, len(fs))
	for i, f := range fs {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// sorted orders the faults by file, with the main one first, and then by line.
func (fs Faults) sorted(main string) Faults {
	file := func(f Fault) string {
		if f.File == main {
			return ""
		}
		return f.File
	}
	slices.SortFunc(fs, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(file(a), file(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Cause, b.Cause))
	})
	return slices.Compact(fs)
}

func (p place) fault(cause, remedy string) Fault {
	return Fault{File: p.doc.name, Line: p.line(), Key: p.key(), Cause: cause, Remedy: remedy}
}

func (p place) warn(cause, remedy string) {
	p.doc.warnings = append(p.doc.warnings, p.fault(cause, remedy))
}

// report adds a fault that does not stop further checks of the value.
func (p place) report(cause, remedy string) {
	p.doc.faults = append(p.doc.faults, p.fault(cause, remedy))
}

// reject adds a fault that makes the value unusable. Later faults in that value only follow from the
// first, so they are dropped, and a check need not ask whether an earlier one has failed.
func (p place) reject(cause, remedy string) {
	if !p.rejected() {
		p.doc.rejected[strings.Join(p.path, "\x00")] = true
		p.report(cause, remedy)
	}
}

// rejectFor is reject for an error that reads "cause; remedy", or only "cause".
func (p place) rejectFor(err error, remedy string) {
	cause, own, _ := strings.Cut(err.Error(), "; ")
	p.reject(cause, cmp.Or(own, remedy))
}

// rejected reports whether the value, or one that holds it, has been rejected.
func (p place) rejected() bool {
	if len(p.doc.rejected) == 0 {
		return false
	}
	for length := range len(p.path) + 1 {
		if p.doc.rejected[strings.Join(p.path[:length], "\x00")] {
			return true
		}
	}
	return false
}
