package notice

import (
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	day = 24 * time.Hour
	// People are warned this long before a token expires.
	firstWarning = 30 * day
	lastWarning  = 7 * day
)

// ExpiresSoon reports whether people must be warned of a token's expiry, which is zero if it is not known.
func ExpiresSoon(expiresAt, now time.Time) bool {
	return !expiresAt.IsZero() && expiresAt.Sub(now) <= firstWarning
}

// OfToken returns the notice of an organization's token, or nil, and the warning that people then know of.
func OfToken(organization string, token record.Token, now time.Time) (*record.Notice, record.TokenWarning) {
	var warning record.TokenWarning
	if ExpiresSoon(token.ExpiresAt, now) {
		warning = record.TokenWarning{ExpiresAt: token.ExpiresAt, LastWeek: token.ExpiresAt.Sub(now) <= lastWarning}
	}
	n := &record.Notice{Organization: organization}
	switch {
	case token.ExpiresAt.Equal(token.Warned.ExpiresAt) && (token.Warned.LastWeek || !warning.LastWeek):
		return nil, token.Warned
	case !warning.ExpiresAt.IsZero():
		n.Kind, n.Message = record.NoticeTokenExpiring, fmt.Sprintf(
			"The token for HCP Terraform expires at %s. After that, wobump cannot rotate anything. "+
				"Create another token for the same team, and put it in terraform.token, or in the organization's own token in terraform.organizations.",
			phrase.Time(token.ExpiresAt))
	case token.Warned.ExpiresAt.IsZero():
		return nil, token.Warned
	case token.ExpiresAt.IsZero():
		n.Kind, n.Message = record.NoticeTokenReplaced, "HCP Terraform shows no expiry for the token that is now in use."
	default:
		n.Kind, n.Message = record.NoticeTokenReplaced, fmt.Sprintf("The token that is now in use expires at %s.", phrase.Time(token.ExpiresAt))
	}
	return n, warning
}

// NextTokenReview returns when to ask for a token's expiry again: in a day, or when a warning falls due.
func NextTokenReview(expiresAt, now time.Time) time.Time {
	next := now.Add(day)
	for _, ahead := range []time.Duration{firstWarning, lastWarning} {
		if at := expiresAt.Add(-ahead); at.After(now) {
			next = schedule.Sooner(next, at)
		}
	}
	return next
}
