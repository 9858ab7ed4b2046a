package check_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/remote"
)

func TestSecret(t *testing.T) {
	enabled := func(second int64) remote.Version { return remote.Version{Created: time.Unix(second, 0), Enabled: true} }
	disabled := func(second int64) remote.Version { return remote.Version{Created: time.Unix(second, 0)} }
	for _, tt := range []struct {
		name       string
		listed     []remote.Version
		want, says string
	}{
		{"a secret without versions does not exist", nil, "secret_not_found", "no secret kv-prod/db"},
		{"only the newest must be enabled", []remote.Version{disabled(1), enabled(2)}, "", ""},
		{"an older one does not make up for it", []remote.Version{enabled(1), disabled(2)}, "secret_disabled", "kv-prod/db is disabled"},
		{"the order of the list does not matter", []remote.Version{disabled(2), enabled(1)}, "secret_disabled", ""},
		{"any one of those that tie will do", []remote.Version{disabled(2), enabled(2), disabled(2)}, "", ""},
	} {
		t.Run(tt.name, func(t *testing.T) { wantFaults(t, tt.want, tt.says, check.Secret("kv-prod/db", tt.listed)) })
	}
}

func TestListingRefused(t *testing.T) {
	for _, tt := range []struct {
		name    string
		failure *remote.Failure
		says    string
	}{
		{"a permission is missing", forbidden, "kv-prod/db (HTTP 404). Give wobump's Azure identity the Key Vault Reader role"},
		{"the credential is not accepted", denied, "Check AZURE_TENANT_ID"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			wantFaults(t, "permission_denied", tt.says, check.ListingRefused("kv-prod/db", tt.failure))
		})
	}
}
