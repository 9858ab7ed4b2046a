package record_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

func TestTake(t *testing.T) {
	expiry := func(answer remote.Token) time.Time {
		token := record.Token{ID: "at-1", ExpiresAt: now}
		token.Take(answer)
		return token.ExpiresAt
	}
	ask(t, expiry, []answer[remote.Token, time.Time]{
		{"the same token keeps its date when the server does not tell", remote.Token{ID: "at-1"}, now},
		{"another has none", remote.Token{ID: "at-2"}, time.Time{}},
		{"or its own", remote.Token{ID: "at-2", ExpiresAt: now.Add(1)}, now.Add(1)},
	})
}
