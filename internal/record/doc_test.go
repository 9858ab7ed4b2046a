package record_test

import (
	"testing"

	"github.com/wobump/wobump/internal/record"
)

func TestStateErrorIsItsText(t *testing.T) {
	const text = "The rotation is already applied."
	if got := record.StateError(text).Error(); got != text {
		t.Errorf("got %q, want %q", got, text)
	}
}
