package chaos

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/sim"
)

// A Report is the result of a round.
type Report struct {
	Verdict
	Stalls
	// Dealt counts the faults by their kind.
	Dealt map[string]int
	// These show that the faults have had their effect. A late lowering is an old number written over a newer.
	Terms, ErroredRuns, LateLowerings, Renewals, TornVersions, Frozen int
	// BrokenFreezes are the bumps and the applies that a freeze should have kept back.
	BrokenFreezes []string
	// Violations are those that the stand-ins saw, and whatever else a server must never do: end by
	// itself, refuse a caller for good, share an epoch, or log a credential.
	Violations []string
	// Logs is a folder, unless the round has passed.
	Logs string
}

// Passed reports whether the promises were kept. A change may be behind, as long as that shows.
func (r Report) Passed() bool {
	return len(r.Lost)+len(r.FalselyGreen)+len(r.BumpedTwice)+len(r.Stalled)+len(r.BrokenFreezes)+len(r.Violations) == 0
}

func (r Report) String() string {
	var text strings.Builder
	row := func(n int, what string) { fmt.Fprintf(&text, "%7d  %s\n", n, what) }
	list := func(what string, cases []string) {
		row(len(cases), what)
		for _, c := range cases {
			fmt.Fprintf(&text, "%11s%s\n", "", c)
		}
	}
	text.WriteString("\nFaults dealt\n")
	for _, fault := range slices.Sorted(maps.Keys(r.Dealt)) {
		row(r.Dealt[fault], fault)
	}
	text.WriteString("\nWhat came of it\n")
	row(r.Terms, "terms of a leader")
	row(r.ErroredRuns, "errored runs")
	row(r.LateLowerings, "counters lowered by a late write")
	row(r.Renewals, "renewals")
	row(r.TornVersions, "versions that a failed apply wrote")
	row(r.Frozen, "rotations that a freeze held")
	row(r.Bumps, "bumps")
	row(r.Made, "changes made")
	row(r.Landed, "landed")
	row(r.Spared, fmt.Sprintf("changes in spared workspaces, unsent for at most %s outside outages", r.LongestWait.Round(pollInterval)))
	list("visibly behind", r.Behind)
	list("lost", r.Lost)
	list("falsely green", r.FalselyGreen)
	list("bumped twice", r.BumpedTwice)
	list("stalled", r.Stalled)
	list("done in a freeze", r.BrokenFreezes)
	list("violations", r.Violations)
	if r.Logs != "" {
		fmt.Fprintf(&text, "\nThe logs, the audit trail and each binding's history are in %s\n", r.Logs)
	}
	return text.String()
}

func (r *round) report(end snapshot) Report {
	faultCounts, violations := r.journal.read()
	report := Report{
		Verdict: Judge(end.Histories), Stalls: judgeStalls(end), Dealt: faultCounts,
		ErroredRuns: erroredRuns(end.Histories), LateLowerings: lateLowerings(end.Histories),
		Frozen: frozenRotations(end.Audit), Violations: append(r.box.World.Violations(), violations...),
	}
	for _, h := range end.Histories {
		report.BrokenFreezes = append(report.BrokenFreezes, h.label(h.brokenFreezes(end.Audit), "")...)
		report.TornVersions += len(slices.DeleteFunc(slices.Clone(h.Changes), func(c Change) bool { return !c.Torn }))
		if h.Binding.Produces() {
			report.Renewals += len(h.Sends)
		}
	}
	led := map[int64]bool{}
	for _, p := range r.box.Processes() {
		epochs, _ := p.Terms()
		for _, epoch := range epochs {
			if led[epoch] {
				report.Violations = append(report.Violations, fmt.Sprintf("epoch %d was led twice", epoch))
			}
			led[epoch] = true
		}
		// The database's password begins like all that the stand-ins plant.
		for _, secret := range []string{"planted-", r.box.APIToken, r.box.AdminToken, r.box.WebhookToken} {
			if strings.Contains(p.Log(), secret) {
				report.Violations = append(report.Violations, fmt.Sprintf("the log of pid %d holds %q", p.PID(), secret))
			}
		}
	}
	report.Terms = len(led)
	return report
}

func erroredRuns(histories []History) int {
	errored := map[string]bool{}
	for _, h := range histories {
		for _, run := range h.Runs {
			if run.Status == sim.RunErrored {
				errored[run.ID] = true
			}
		}
	}
	return len(errored)
}

func lateLowerings(histories []History) (n int) {
	for _, h := range histories {
		for _, w := range h.lowerings() {
			if w.Value != firstNumber { // That one is a person's.
				n++
			}
		}
	}
	return n
}

// keepLogs copies the logs to a folder that outlives the round.
func (r *round) keepLogs(end snapshot) (dir string, err error) {
	if dir, err = os.MkdirTemp("", "wobump-chaos-"); err != nil {
		return "", err
	}
	write := func(name string, content []byte, readErr error) {
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), content, 0o600)) //nolint:gosec // The folder is our own.
	}
	for i, p := range r.box.Processes() {
		write(fmt.Sprintf("server-%03d-pid-%d.log", i+1, p.PID()), []byte(p.Log()), nil)
	}
	log, readErr := os.ReadFile(r.database.LogFile())
	write("postgresql.log", log, readErr)
	histories, readErr := json.MarshalIndent(end, "", " ")
	write("histories.json", histories, readErr)
	calls, readErr := json.MarshalIndent(r.box.World.Calls(), "", " ")
	write("calls.json", calls, readErr)
	return dir, err
}
