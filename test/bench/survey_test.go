package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim/sandbox"
)

// A shape is one column of the survey.
type shape struct {
	name  string
	fleet sandbox.FleetSpec
	// history is how many rotations have ended before.
	history int
}

func shapes() []shape {
	one := fullFleet()
	return []shape{
		{name: "20", fleet: sandbox.FleetSpec{Secrets: 20, Workspaces: 3}},
		{name: "2,000", fleet: one},
		{name: "20,000", fleet: sandbox.FleetSpec{Secrets: 10 * one.Secrets, Workspaces: 10 * one.Workspaces, Vaults: 10}},
		{name: "lopsided", fleet: sandbox.FleetSpec{Secrets: one.Secrets, Workspaces: 4, Vaults: one.Secrets / 2}},
		{name: "history", fleet: sandbox.FleetSpec{Secrets: 20, Workspaces: 3}, history: shrunk(200_000)},
	}
}

// BenchmarkSurvey times everything that users call, in each shape. It is there to show what grows, and has no targets.
func BenchmarkSurvey(b *testing.B) {
	const cell = " %15s"
	var heading strings.Builder
	figures := map[string]string{}
	for _, shape := range shapes() {
		b.Run(shape.name, func(b *testing.B) {
			v := newSurveyor(b, shape)
			fmt.Fprintf(&heading, cell, shape.name)
			for _, p := range probes {
				figures[p.name()] += fmt.Sprintf(cell, v.measure(p))
			}
		})
	}
	note("survey: ms, elapsed/of the processor/outside calls", heading.String())
	for _, p := range probes {
		note("  "+p.name(), figures[p.name()])
	}
}

// BenchmarkAudit asks for the one rotation of the last day, before and after a long history has been put behind it.
func BenchmarkAudit(b *testing.B) {
	v := newSurveyor(b, shape{fleet: sandbox.FleetSpec{Secrets: 20, Workspaces: 3}})
	lastDay := func() time.Duration {
		tries := make([]time.Duration, 5)
		for i := range tries {
			began := time.Now()
			csv := v.command("audit --since 24h --output csv", 0)
			if tries[i] = time.Since(began); strings.Count(csv, "\n") != 2 {
				b.Fatalf("want a heading and one row, got:\n%.1000s", csv)
			}
		}
		return percentile(tries, 50)
	}
	alone, history := lastDay(), shrunk(200_000)
	v.addHistory(history)
	took := lastDay()
	judge(fmt.Sprintf("audit --since 24h, one row of %d", history), millis(took), "at most 100 ms", took <= 100*time.Millisecond)
	note("  with no other row", millis(alone))
}
