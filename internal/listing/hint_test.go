package listing_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/remote"
)

type hints = []remote.Hint

// hint gives the times of the event and of its taking in seconds from now.
func hint(version string, event, taken int) remote.Hint {
	return remote.Hint{Version: version, EventTime: at(event), TakenAt: at(taken)}
}

func TestAddHints(t *testing.T) {
	var flood hints
	for i := range 33 {
		flood = append(flood, hint(strconv.Itoa(i), 0, 0))
	}
	for _, tt := range []struct {
		name              string
		kept, added, want hints
		listIn            time.Duration
	}{
		{"a first hint is taken now, and listed at once", nil, hints{hint("a", -9, -9)}, hints{hint("a", -9, 0)}, 0},
		{"a further one shares the next try", hints{hint("a", -9, -9)}, hints{hint("b", -1, 0)}, hints{hint("a", -9, -9), hint("b", -1, 0)}, 5 * time.Second},
		{"copies are one hint, with the latest time", nil, hints{hint("a", -9, 0), hint("a", -1, 0), hint("a", -5, 0)}, hints{hint("a", -1, 0)}, 0},
		{"a copy makes its hint the latest", hints{hint("a", -9, -9), hint("b", -5, -5)}, hints{hint("a", -9, 0)}, hints{hint("b", -5, -5), hint("a", -9, 0)}, 5 * time.Second},
		{"a secret keeps its latest 32", nil, flood, flood[1:], 0},
	} {
		t.Run(tt.name, func(t *testing.T) {
			readOnly(t, tt.kept)
			if got, listAt := listing.AddHints(tt.kept, tt.added, now); !slices.Equal(got, tt.want) || listAt.Sub(now) != tt.listIn {
				t.Errorf("got %v, to list in %s; want %v, in %s", got, listAt.Sub(now), tt.want, tt.listIn)
			}
		})
	}
}

// The listing began now, and shows the version a.
func TestAnswer(t *testing.T) {
	for _, tt := range []struct {
		name string
		hint remote.Hint
		want listing.Answer
	}{
		{"its version is listed", hint("a", 0, -1), listing.Answered},
		{"that holds for a hint that came during the listing", hint("a", 0, 1), listing.Answered},
		{"it holds for a hint that has waited long", hint("a", 0, -600), listing.Answered},
		{"another version that came during it needs another", hint("b", 0, 1), listing.CameLater},
		{"a hint without a version needs only a listing", hint("", 0, 0), listing.Answered},
		{"that listing must begin after the hint", hint("", 0, 1), listing.CameLater},
		{"such a hint is never dropped", hint("", 0, -600), listing.Answered},
		{"a version has two minutes to be listed", hint("b", -600, -119), listing.NotYetListed},
		{"after two minutes the hint is dropped", hint("b", 0, -120), listing.NeverListed},
	} {
		if got := listing.New(known(), versions{version("a", 0)}, now).Answer(tt.hint); got != tt.want {
			t.Errorf("%s: got answer %d, want %d", tt.name, got, tt.want)
		}
	}
}
