package rotation_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/record"
)

func TestAnnounceTokenRemembersWhatItHasTold(t *testing.T) {
	s, token := newScene(), &record.Token{ExpiresAt: now.Add(time.Hour)}
	s.tx.AnnounceToken("acme", token)
	s.tx.AnnounceToken("acme", token)
	equal(t, "notices", len(s.tx.Notices), 1)
	equal(t, "its time", s.tx.Notices[0].At, now)
}
