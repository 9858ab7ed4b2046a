//go:build full

package plan_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

// The others cost in proportion, so a small plan shows it. BenchmarkJudge has all at the limit.
func TestMemoryOfCappedShapesAtTheSizeLimit(t *testing.T) {
	for _, s := range shapes {
		if s.capped {
			t.Run(s.name, func(t *testing.T) { s.staysSmall(t, plan.MaxSize) })
		}
	}
}

func TestMemoryOfEveryShape(t *testing.T) {
	for _, s := range shapes {
		if !s.capped {
			t.Run(s.name, func(t *testing.T) { s.staysSmall(t, 512<<10) })
		}
	}
}

func TestMemoryOfManyResourcesAtTheSizeLimit(t *testing.T) {
	shapes[1].staysSmall(t, plan.MaxSize)
}

func TestPastALimitAPlanIsUnreadable(t *testing.T) {
	// The invoked actions use up all but a few entries, so that little of each other kind is needed.
	crowded := func(invoked int, members string, resources ...resource) plan.Source {
		return document(`"format_version": "1.2", "action_invocations": [`+repeat(`{}`, invoked)+`], `+members, resources...)
	}
	const none, tooMany = `"errored": false`, "more than 200000 changes"
	role := `"provider_schemas": {"test": {"resource_schemas": {"db_role": {"block": {"attributes": {"id": {"computed": true}}}}}}}`
	tests := []struct {
		name string
		plan plan.Source
		want string
	}{
		{"the most entries", crowded(199_998, none, bumped(app)), ""},
		{"an invoked action more", crowded(200_001, none), tooMany},
		{"a deferred change more", crowded(200_000, `"deferred_changes": [{}]`), tooMany},
		{"a resource more", crowded(200_000, none, renamed(app)), tooMany},
		{"a version attribute more", crowded(199_999, none, bumped(app)), tooMany},
		{"a computed attribute more", crowded(199_998, role, renamed(app)), tooMany},
		{"the longest address", redacted(bumped(strings.Repeat("a", 64<<10-2))), ""},
		{"a longer one", redacted(bumped(strings.Repeat("a", 64<<10-1))), "longer than 64 KiB"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := plan.Read(tt.plan, nil)
			if tt.want == "" && err != nil || tt.want != "" && (!errors.Is(err, plan.ErrNotUnderstood) || !strings.Contains(err.Error(), tt.want)) {
				t.Errorf("Read = %v, want %q", err, tt.want)
			}
		})
	}
}

func TestTheLargestPlanIsReadable(t *testing.T) {
	largest := redacted(bumped(app))
	largest.JSON = append(largest.JSON, bytes.Repeat([]byte(" "), plan.MaxSize-len(largest.JSON))...)
	play(t, []scene{{name: "the largest", plan: largest, delivered: toApp}})
}
