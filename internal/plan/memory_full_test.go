//go:build full

package plan_test

import (
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestMemoryOfEveryShapeAtTheSizeLimit(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) { s.staysSmall(t, plan.MaxSize) })
	}
}
