package cli

import (
	"testing"
	"time"

	"github.com/wobump/wobump/api"
)

func TestOnlyAListingAfterTheRequestTellsOfANewVersion(t *testing.T) {
	listed := time.Unix(100, 0)
	for name, tt := range map[string]struct{ opened, want time.Time }{
		"a new rotation dates the request":            {time.Unix(110, 0), time.Unix(110, 0)},
		"one that was joined leaves the last listing": {time.Unix(90, 0), listed},
	} {
		if got := requestedAt(api.Binding{ListedAt: listed}, []api.Rotation{{CreatedAt: tt.opened}}); !got.Equal(tt.want) {
			t.Errorf("%s: got %s, want %s", name, got, tt.want)
		}
	}
}
