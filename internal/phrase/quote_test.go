package phrase_test

import (
	"testing"

	"github.com/wobump/wobump/internal/phrase"
)

func TestQuote(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"quotation marks and backslashes stay", `the "big" C:\move`, `"the "big" C:\move"`},
		{"so do the joiners that languages and emoji need", "می\u200cخواهم 👩\u200d💻\u00a0ü", "\"می\u200cخواهم 👩\u200d💻\u00a0ü\""},
		{"a line is not broken", "a\nb\tc\u2028d", `"a b c d"`},
		{"a terminal is not controlled", "\x1b[2J\u009b", `" [2J "`},
		{"the rest of the message is not reversed", "a\u202eb", `"a b"`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := phrase.Quote(tt.text); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
