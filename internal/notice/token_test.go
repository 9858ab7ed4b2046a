package notice_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func inDays(n int) time.Time { return recordtest.Now.Add(time.Duration(n) * 24 * time.Hour) }

func TestOfToken(t *testing.T) {
	var unknown time.Time
	var none record.TokenWarning
	first := func(days int) record.TokenWarning { return record.TokenWarning{ExpiresAt: inDays(days)} }
	last := func(days int) record.TokenWarning {
		return record.TokenWarning{ExpiresAt: inDays(days), LastWeek: true}
	}
	for _, tt := range []struct {
		name          string
		expiresAt     time.Time
		before, after record.TokenWarning
		kind          record.NoticeKind
		says          string
	}{
		{"an unknown expiry is no news", unknown, none, none, "", ""},
		{"nor is a distant one", inDays(30).Add(1), none, none, "", ""},
		{"people are warned 30 days ahead", inDays(30), none, first(30), record.NoticeTokenExpiring, inDays(30).Format(time.DateOnly)},
		{"only once", inDays(8), first(8), first(8), "", ""},
		{"and once more in the last week", inDays(7), first(7), last(7), record.NoticeTokenExpiring, "terraform.token"},
		{"but no more", inDays(1), last(1), last(1), "", ""},
		{"not even by a leader whose clock is behind", inDays(8), last(8), last(8), "", ""},
		{"a short-lived token gets one warning", inDays(2), none, last(2), record.NoticeTokenExpiring, ""},
		{"a replacement that expires soon gets its own", inDays(20), last(2), first(20), record.NoticeTokenExpiring, ""},
		{"any other ends the warning", inDays(700), first(20), none, record.NoticeTokenReplaced, inDays(700).Format(time.DateOnly)},
		{"so does one whose expiry is unknown", unknown, last(2), none, record.NoticeTokenReplaced, "no expiry"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			n, after := notice.OfToken("acme", record.Token{ExpiresAt: tt.expiresAt, Warned: tt.before}, recordtest.Now)
			if after != tt.after {
				t.Errorf("people know of %+v, want %+v", after, tt.after)
			}
			if (n == nil) != (tt.kind == "") || n != nil && (n.Kind != tt.kind || n.Organization != "acme" || !strings.Contains(n.Message, tt.says)) {
				t.Errorf("got %+v, want %q that says %q", n, tt.kind, tt.says)
			}
		})
	}
}

func TestNextTokenReview(t *testing.T) {
	for _, tt := range []struct {
		name      string
		expiresAt time.Time
		want      time.Duration
	}{
		{"an unknown expiry is asked for daily", time.Time{}, 24 * time.Hour},
		{"so is a distant one", inDays(700), 24 * time.Hour},
		{"the first warning is on time", inDays(30).Add(time.Hour), time.Hour},
		{"so is the last", inDays(7).Add(time.Hour), time.Hour},
		{"one that is due now has been given", inDays(7), 24 * time.Hour},
	} {
		if got := notice.NextTokenReview(tt.expiresAt, recordtest.Now).Sub(recordtest.Now); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
