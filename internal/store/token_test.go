package store

import (
	"time"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

func eachOrganizationHasItsToken(f *fixture) {
	expiry := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	check(f.t, f.UpdateToken(f.ctx, "acme", func(_ *rotation.Transaction, token *record.Token) { token.ExpiresAt = expiry }))
	check(f.t, f.UpdateToken(f.ctx, "acme", func(_ *rotation.Transaction, token *record.Token) { token.Warned.ExpiresAt = token.ExpiresAt }))
	for organization, want := range map[string]record.Token{"acme": {ExpiresAt: expiry, Warned: record.TokenWarning{ExpiresAt: expiry}}, "other": {}} {
		got, err := f.Token(f.ctx, organization)
		check(f.t, err)
		equal(f.t, organization, got, want)
	}
}
