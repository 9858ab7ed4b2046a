package record_test

import (
	"testing"

	"github.com/wobump/wobump/internal/record"
)

func TestIsFault(t *testing.T) {
	for want, actions := range map[bool][]record.Action{
		true:  {"binding.broken", "binding.overruled", "binding.counter_lowered", "binding.renewal_due", "binding.changed_outside", "hint.dropped", "config.refused"},
		false: {"binding.mended", "binding.removed", "rotation.transitioned", "counter.bumped", "freeze.started"},
	} {
		for _, action := range actions {
			if got := action.IsFault(); got != want {
				t.Errorf("%s: got %t, want %t", action, got, want)
			}
		}
	}
}
