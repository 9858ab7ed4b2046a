// Package phrase writes lists, times, durations, people's text and commands for messages.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// List names the first few items, and counts the rest.
func List[S ~string](items []S, few int) string {
	var shown []string
	for _, item := range items[:min(few, len(items))] {
		shown = append(shown, string(item))
	}
	if len(items) <= few {
		return strings.Join(shown, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-few)
}

// Time writes a time in UTC, as RFC 3339.
func Time(t time.Time) string { return t.UTC().Format(time.RFC3339) }

var zeroUnits = strings.NewReplacer("h0m0s", "h", "h0m", "h", "m0s", "m")

// Duration writes a duration as the configuration takes it, such as 90d or 1m30s.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	days, rest := strconv.FormatInt(int64(d/day), 10)+"d", zeroUnits.Replace((d % day).String())
	switch {
	case d < day:
		return rest
	case d%day == 0:
		return days
	}
	return days + rest
}
