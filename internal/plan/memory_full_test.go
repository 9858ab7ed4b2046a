//go:build full

package plan_test

import (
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
