package chaos

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim"
)

func TestStalls(t *testing.T) {
	const bound, never = int(stallBound / time.Second), 0
	// The change is made at second 0, and the round ends at 100.
	for name, tc := range map[string]struct {
		sent     int
		outages  [][2]int
		troubled bool
		wait     int
	}{
		"sent at the bound":              {sent: bound, wait: bound},
		"sent after it":                  {sent: bound + 1, wait: bound + 1},
		"never sent":                     {sent: never, wait: 100},
		"in a workspace with a fault":    {sent: 90, troubled: true},
		"across an outage":               {sent: 50, outages: [][2]int{{2, 47}}, wait: 5},
		"made and sent in outages":       {sent: 50, outages: [][2]int{{-5, 20}, {23, 60}}, wait: 3},
		"outages that overlap":           {sent: 90, outages: [][2]int{{0, 30}, {5, 10}, {20, 40}}, wait: 50},
		"outages before it and after it": {sent: 50, outages: [][2]int{{-30, -10}, {60, 90}}, wait: 50},
	} {
		t.Run(name, func(t *testing.T) {
			h := History{Spared: !tc.troubled, Sends: []sim.Send{{Time: at(1), SecretVersion: "v0"}}}
			h.change("v1", 0)
			if tc.sent != never {
				h.Sends = append(h.Sends, sim.Send{Time: at(tc.sent), SecretVersion: "v1"})
			}
			end := snapshot{At: at(100), Histories: []History{h}}
			for _, o := range tc.outages {
				end.Outages = append(end.Outages, Outage{at(o[0]), at(o[1])})
			}
			report := Report{Stalls: judgeStalls(end)}
			if report.LongestWait != time.Duration(tc.wait)*time.Second || report.Passed() != (tc.wait <= bound) {
				t.Errorf("it waited %s and Passed() = %t, want %d s:\n%s", report.LongestWait, report.Passed(), tc.wait, report)
			}
		})
	}
}
