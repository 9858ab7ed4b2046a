package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/ref"
)

// count is for nouns that take an s.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// stamp is in UTC, as the server's messages are.
func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// span gives a duration in its two largest units.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d, 0).Round(time.Second); {
	case d < time.Minute:
		return d.String()
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%02dh", d/day, d%day/time.Hour)
}

func ago(t time.Time) string {
	switch age := time.Since(t); {
	case t.IsZero():
		return ""
	case age < time.Second:
		return "just now"
	default:
		return span(age) + " ago"
	}
}

func counterName(variable string, key []string) string {
	return ref.Counter{Variable: variable, Key: key}.String()
}

// condition is a state or a status with its reason, either of which may be empty.
func condition[S api.State | api.Status](state S, reason string) string {
	if reason == string(state) {
		return reason
	}
	return strings.Trim(string(state)+"/"+reason, "/")
}

func (s *screen) state(state api.State, reason string) painted {
	tones := map[api.State]tone{api.StateApplied: good, api.StateHeld: caution, api.StateBlocked: bad, api.StateFailed: bad, api.StateCanceled: caution}
	return s.paint(tones[state], condition(state, reason))
}

func (s *screen) status(status api.Status) painted {
	tones := map[api.Status]tone{api.StatusCurrent: good, api.StatusBehind: caution, api.StatusUnknown: caution, api.StatusBroken: bad}
	return s.paint(tones[status], string(status))
}

// bump is empty until there is a target.
func bump(from, to *int64) string {
	if from == nil || to == nil {
		return ""
	}
	return fmt.Sprintf("%d -> %d", *from, *to)
}

// timeToLand is from the change to its landing, and nil unless it has landed.
func timeToLand(r api.Rotation) *time.Duration {
	if r.State != api.StateApplied || r.FinishedAt == nil {
		return nil
	}
	return new(r.FinishedAt.Sub(r.ChangedAt))
}

func took(r api.Rotation) string { return ifSet(timeToLand(r), span) }

func ifSet[T any](value *T, show func(T) string) string {
	if value == nil {
		return ""
	}
	return show(*value)
}

// goesOn reports whether a rotation in a state needs nobody.
func goesOn(state api.State) bool { return state == api.StatePending || state == api.StateRunning }

// needsPerson reports whether a binding is amiss in a way that will not pass by itself.
func needsPerson(b api.Binding) bool {
	return b.Status == api.StatusBroken || b.Status == api.StatusBehind && !goesOn(b.RotationState)
}
