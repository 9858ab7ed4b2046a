package phrase_test

import (
	"testing"

	"github.com/wobump/wobump/internal/phrase"
)

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"": "", "abcd": "abcd", "abcde": "ab … de", "aécée": "a … e"} {
		if got := phrase.Shorten(text, 4); got != want {
			t.Errorf("Shorten(%q, 4) = %q, want %q", text, got, want)
		}
	}
}
