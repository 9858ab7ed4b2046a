package phrase_test

import (
	"testing"

	"github.com/wobump/wobump/internal/phrase"
)

func TestCommands(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{phrase.Retry("7"), "wobump retry 7"},
		{phrase.RetryTargeted("7"), "wobump retry 7 --targeted"},
		{phrase.ThenRetry("7"), " Then retry: wobump retry 7"},
		{phrase.Rotate("kv/db", "acme-dev/prod", "a test"), `wobump rotate kv/db --workspace acme-dev/prod --reason "a test"`},
		{phrase.RotateEverywhere("kv/db", "a test"), `wobump rotate kv/db --reason "a test"`},
		{phrase.Unfreeze("7"), "wobump unfreeze 7"},
		{phrase.Seed("prod"), "wobump seed --all --workspace prod"},
		{phrase.Status("kv/db"), "wobump status --secret kv/db"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %s, want %s", tt.got, tt.want)
		}
	}
}
