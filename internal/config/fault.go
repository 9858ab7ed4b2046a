package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/phrase"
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

// Faults are what is wrong with a configuration. If there are too many to show, the last says so.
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
	return fs.shortened(main, "faults")
}

// shortened ends a list that is too long to show with a line that says so.
func (fs Faults) shortened(main, kind string) Faults {
	if !fs.overflow() {
		return fs
	}
	return append(fs[:maxFaults-1], Fault{File: main, Cause: "there are more " + kind + " than are shown", Remedy: "fix these first"})
}

func (fs Faults) overflow() bool { return len(fs) > maxFaults }

// add passes over a repeated fault, and over all once there are too many to show.
func (fs *Faults) add(at place, cause, remedy string) {
	if fs.overflow() {
		return
	}
	if f := (Fault{at.doc.name, at.line(), at.key(), phrase.Shorten(cause, maxPhraseLength), phrase.Shorten(remedy, maxPhraseLength)}); !slices.Contains(*fs, f) {
		*fs = append(*fs, f)
	}
}

func (p place) warn(cause, remedy string) { p.doc.warnings.add(p, cause, remedy) }

// report adds a fault that does not stop further checks of the value.
func (p place) report(cause, remedy string) { p.doc.faults.add(p, cause, remedy) }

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

// rejected reports whether the value, or one that holds it, has been rejected. Too many faults reject the whole
// document.
func (p place) rejected() bool {
	if overflow := p.doc.faults.overflow(); overflow || len(p.doc.rejected) == 0 {
		return overflow
	}
	for length := range len(p.path) + 1 {
		if p.doc.rejected[strings.Join(p.path[:length], "\x00")] {
			return true
		}
	}
	return false
}
