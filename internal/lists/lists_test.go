package lists_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/lists"
)

// letters lets the tables write a list as one word.
func letters(word string) []string { return strings.Split(word, "") }

func isVowel(letter string) bool { return strings.ContainsAny(letter, "aeiou") }

func TestKeep(t *testing.T) {
	for word, want := range map[string]string{"": "", "xyz": "", "bead": "ea"} {
		items := letters(word)
		if got := lists.Keep(items, isVowel); !slices.Equal(got, letters(want)) || !slices.Equal(items, letters(word)) {
			t.Errorf("Keep(%q) = %q, and leaves %q; want %q", word, got, items, want)
		}
	}
}

func TestAll(t *testing.T) {
	for word, want := range map[string]bool{"": true, "eau": true, "eat": false, "tea": false} {
		if got := lists.All(letters(word), isVowel); got != want {
			t.Errorf("All(%q) = %t, want %t", word, got, want)
		}
	}
}

func TestLast(t *testing.T) {
	for n, want := range map[int]string{0: "", 2: "bc", 3: "abc", 4: "abc"} {
		if got := lists.Last(letters("abc"), n); !slices.Equal(got, letters(want)) {
			t.Errorf("Last(abc, %d) = %q, want %q", n, got, want)
		}
	}
}

func TestUnion(t *testing.T) {
	for _, tt := range []struct{ a, b, want string }{{"", "", ""}, {"cac", "", "ac"}, {"ca", "bc", "abc"}} {
		a := letters(tt.a)
		if got := lists.Union(a, letters(tt.b)); !slices.Equal(got, letters(tt.want)) || !slices.Equal(a, letters(tt.a)) {
			t.Errorf("Union(%q, %q) = %q, and leaves %q; want %q", tt.a, tt.b, got, a, tt.want)
		}
	}
}

func TestContainsAll(t *testing.T) {
	for wanted, want := range map[string]bool{"": true, "ca": true, "abcd": false, "d": false} {
		if got := lists.ContainsAll(letters("abc"), letters(wanted)); got != want {
			t.Errorf("ContainsAll(abc, %q) = %t, want %t", wanted, got, want)
		}
	}
}

func TestSet(t *testing.T) {
	if set := lists.Set([]int{1, 2, 1}); len(set) != 2 || !set[1] || !set[2] {
		t.Errorf("got %v, want 1 and 2", set)
	}
}
