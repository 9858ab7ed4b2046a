package chaos

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"
)

// A journal records the faults that were injected, and the violations that were seen.
type journal struct {
	mu          sync.Mutex
	out         io.Writer
	faultCounts map[string]int
	outages     []Outage
	violations  []string
}

// announce counts an injected fault, and prints it.
func (j *journal) announce(fault, detail string) {
	j.count(fault)
	j.print(fault + " (" + detail + ")")
}

// count counts an injected fault without printing it, for the kinds that are too frequent to print.
func (j *journal) count(fault string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.faultCounts[fault]++
}

// addOutage records one that begins now.
func (j *journal) addOutage(length time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	now := time.Now()
	j.outages = append(j.outages, Outage{now, now.Add(length)})
}

func (j *journal) readOutages() []Outage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.outages)
}

// addViolation records something that a server must never do, and that [Judge] does not look for.
func (j *journal) addViolation(violation string) {
	j.print("! " + violation)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.violations = append(j.violations, violation)
}

func (j *journal) print(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	fmt.Fprintln(j.out, clock(time.Now()), text)
}

func (j *journal) read() (faultCounts map[string]int, violations []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.faultCounts), slices.Clone(j.violations)
}
