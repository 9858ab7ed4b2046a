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

// A place is where a value was written.
type place struct {
	file string
	line int
	key  string
}

func (p place) String() string { return p.file + ":" + strconv.Itoa(p.line) }

func (p place) fault(cause, remedy string) Fault {
	return Fault{File: p.file, Line: p.line, Key: p.key, Cause: cause, Remedy: remedy}
}

func (l *loader) report(at place, cause, remedy string) {
	l.faults = append(l.faults, at.fault(cause, remedy))
}

func (l *loader) warn(at place, cause, remedy string) {
	l.warnings = append(l.warnings, at.fault(cause, remedy))
}

// reject reports a value as unusable. Only the first reason is reported, since any other follows
// from it.
func (l *loader) reject(n *node, cause, remedy string) {
	if !n.rejected {
		n.rejected = true
		l.report(n.place, cause, remedy)
	}
}

// rejectFor is reject for an error that reads "cause; remedy", or only "cause".
func (l *loader) rejectFor(n *node, err error, remedy string) {
	cause, own, _ := strings.Cut(err.Error(), "; ")
	l.reject(n, cause, cmp.Or(own, remedy))
}
