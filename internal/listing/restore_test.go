package listing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

// A history is a secret and its one binding, from listing to listing.
type history struct {
	listing listing.Listing
	status  record.SecretStatus
	seen    record.Seen
}

// newHistory has adopted a, b and c.
func newHistory() *history {
	h := &history{seen: record.Seen{AdoptBefore: now}}
	h.list(0, "abc")
	return h
}

// list takes a listing that began some minutes from now, and returns the binding's changes. Each letter
// is a version, made in the order of the alphabet. A capital ties with its small letter.
func (h *history) list(minute int, letters string) (changes versions) {
	var listed versions
	for id := range strings.SplitSeq(letters, "") {
		listed = append(listed, version(id, -3600*int('z'-strings.ToLower(id)[0])))
	}
	h.listing = listing.New(h.listing.Known, listed, at(60*minute)).NoticeRestore(h.status, sweep)
	h.status = h.listing.Status("kv-prod/db", h.status, h.listing.Began)
	changes, h.seen = h.listing.Changes(h.seen, nil)
	return changes
}

// Each listing is "minute:versions". It yields its changes, "?" while the binding is in doubt, or "-".
func TestNoticeRestore(t *testing.T) {
	for _, tt := range []struct{ name, listings, want string }{
		{"an older version is a change once two listings a sweep apart agree", "1:ab 6:ab 11:ab", "? b -"},
		{"listings in between do not confirm it", "1:ab 2:ab 5:ab 6:ab", "? ? ? b"},
		{"one odd listing is no restore", "1:ab 6:abc", "? -"},
		{"nor are two that another lies between", "1:ab 2:abc 6:ab", "? - ?"},
		{"nor two that disagree", "1:ab 6:a 11:a", "? ? a"},
		{"an older version that goes is no change", "1:bc 6:bc", "- -"},
		{"a secret that is recovered as it was has not changed", "1: 6: 11:abc", "- - -"},
		{"one that comes back older has", "1: 6:ab 11:ab", "- ? b"},
		{"a flip among versions that tie is no change", "1:abcC 6:abc 11:abc 16:abC 21:abcC", "C - - - -"},
		{"nor does it end a doubt", "1:abBc 2:ab 7:aB", "B ? B"},
		{"going back to the newer version is a change again", "1:ab 6:ab 7:abc 12:abc", "? b c -"},
		{"so is a second restore", "1:ab 6:ab 7:abc 8:ab 13:ab", "? b c ? b"},
		{"a version that was never seen is a change at once", "1:aB 6:aB", "B -"},
		{"a new version ends the doubt", "1:ab 2:abd 7:abd", "? d -"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newHistory()
			var got []string
			for step := range strings.FieldsSeq(tt.listings) {
				var minute int
				before, letters, _ := strings.Cut(step, ":")
				if _, err := fmt.Sscan(before, &minute); err != nil {
					t.Fatal(err)
				}
				readOnly(t, h.listing.Known)
				switch changes := h.list(minute, letters); {
				case len(changes) > 0:
					got = append(got, ids(changes))
				case h.seen.Listed():
					got = append(got, "-")
				default:
					got = append(got, "?")
				}
			}
			if got := strings.Join(got, " "); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestRestoreIsDatedWhenItWasNoticed(t *testing.T) {
	h := newHistory()
	if h.list(1, "ab"); h.status.Newest != "c" {
		t.Errorf("in doubt, the newest version is %s", h.status.Newest)
	}
	changes := h.list(6, "ab")
	cause, madeBy := h.listing.Cause(changes, nil), h.listing.MadeBy(changes[0], at(360))
	if h.status.Newest != "b" || !cause.At.Equal(at(60)) || !madeBy.Equal(at(60)) || !strings.Contains(cause.Message, "restore") {
		t.Errorf("the newest version is %s, made by %s, with the cause %+v", h.status.Newest, madeBy, cause)
	}
}

func TestRestoreIsAChangeForABindingThatWasAway(t *testing.T) {
	h := newHistory()
	away := h.seen
	h.list(1, "ab")
	h.list(6, "ab")
	h.seen = away
	if got := ids(h.list(60, "ab")); got != "b" {
		t.Errorf("got %q", got)
	}
}

func TestRestoreBeforeABindingIsLeftToItsFirstDay(t *testing.T) {
	h, w := newHistory(), recordtest.NewWorkspace()
	b := w.Bind("db", "db_version")
	h.seen = record.Seen{AdoptBefore: at(30)}
	if changes := h.list(1, "a"); changes != nil || h.listing.FirstDay(w.Rows, b) != nil {
		t.Errorf("in doubt, it has the changes %q, or a first day", ids(changes))
	}
	if changes := h.list(6, "a"); changes != nil || !h.seen.Listed() || !h.listing.FirstDay(w.Rows, b).RunsSince.Equal(at(60)) {
		t.Errorf("it has the changes %q, and the first day %+v", ids(changes), h.listing.FirstDay(w.Rows, b))
	}
}

func TestRestoreIsNoticedAtTheFirstListingAfterAnUpgrade(t *testing.T) {
	h := newHistory()
	h.listing.Known.NewestCreated = time.Time{}
	h.list(1, "ab")
	if got := ids(h.list(6, "ab")); got != "b" {
		t.Errorf("got %q", got)
	}
}
