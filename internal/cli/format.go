package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/ref"
)

// plural writes a number with its noun, whose plural must end in a plain "s".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shortDuration gives a duration in its two largest units.
func shortDuration(d time.Duration) string {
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

// formatTime writes nothing for the zero time.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return phrase.Time(t)
}

func ago(t time.Time) string {
	switch age := time.Since(t); {
	case t.IsZero():
		return ""
	case age < time.Second:
		return "just now"
	default:
		return shortDuration(age) + " ago"
	}
}

func counterName(variable string, key []string) string {
	return ref.Counter{Variable: variable, Key: key}.String()
}

// withReason writes "state/reason", and leaves out a part that is empty or repeats the other.
func withReason[S api.State | api.Status](state S, reason string) string {
	if reason == string(state) {
		return reason
	}
	return strings.Trim(string(state)+"/"+reason, "/")
}

func (p *printer) state(state api.State, reason string) styledText {
	colours := map[api.State]colour{api.StateApplied: good, api.StateHeld: caution, api.StateBlocked: bad, api.StateFailed: bad, api.StateCanceled: caution}
	return p.styled(colours[state], withReason(state, reason))
}

func (p *printer) status(status api.Status) styledText {
	colours := map[api.Status]colour{api.StatusCurrent: good, api.StatusBehind: caution, api.StatusUnknown: caution, api.StatusBroken: bad}
	return p.styled(colours[status], string(status))
}

// formatBump writes "3 -> 4", or nothing while the rotation has no new number.
func formatBump(from, to *int64) string {
	if from == nil || to == nil {
		return ""
	}
	return fmt.Sprintf("%d -> %d", *from, *to)
}

// timeToLand returns how long the rotation kept its binding behind, or nil if it has not landed.
func timeToLand(r api.Rotation) *time.Duration {
	if r.State != api.StateApplied || r.FinishedAt == nil {
		return nil
	}
	return new(r.FinishedAt.Sub(behindSince(r)))
}

// behindSince allows for an earlier release's server, which gives that time as changed_at.
func behindSince(r api.Rotation) time.Time { return cmp.Or(r.BehindSince, r.ChangedAt) }

func formatTimeToLand(r api.Rotation) string { return ifSet(timeToLand(r), shortDuration) }

func ifSet[T any](value *T, show func(T) string) string {
	if value == nil {
		return ""
	}
	return show(*value)
}

// workspaceOf gives the workspace's name, also where the binding gives its ws- id.
func workspaceOf(b api.Binding) string { return cmp.Or(b.WorkspaceName, b.Workspace) }

// workspaceOfRotation is [workspaceOf] for a rotation.
func workspaceOfRotation(r api.Rotation) string { return cmp.Or(r.WorkspaceName, r.Workspace) }

func needsPerson(b api.Binding) bool { return b.NeedsPerson }

// shortVersion gives enough of a version's 32 digits to find it in the portal.
func shortVersion(version string) string { return version[:min(len(version), 8)] }
