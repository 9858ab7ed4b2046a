package remote_test

import (
	"testing"

	"github.com/wobump/wobump/internal/remote"
)

func TestOnlyAMarkedCallHasLowPriority(t *testing.T) {
	if remote.HasLowPriority(t.Context()) || !remote.HasLowPriority(remote.WithLowPriority(t.Context())) {
		t.Error("the mark makes no difference")
	}
}
