package renewal_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/renewal"
)

// Each row starts from a renewal whose resources name the role.
func TestHarm(t *testing.T) {
	const secret, role, other = "azurerm_key_vault_secret.db", "postgresql_role.db", "postgresql_role.other"
	var (
		both       = plan.Effect{Delivered: []string{secret, role}, OwnSecret: []string{secret}}
		onlySecret = plan.Effect{Delivered: []string{secret}, OwnSecret: []string{secret}}
		onlyRole   = plan.Effect{Delivered: []string{role}}
		neither    = plan.Effect{Delivered: []string{other}}
	)
	for _, tt := range []struct {
		name     string
		effect   plan.Effect
		targeted bool
		prepare  func(*scene)
		want     reason.Code
		says     string
	}{
		{name: "the secret and the role get the password", effect: both},
		{name: "the secret does not get it", effect: onlyRole, want: reason.SecretNotWritten, says: "feeds " + role},
		{name: "the role does not get it", effect: onlySecret, want: reason.ResourceNotWritten, says: "does not feed " + role},
		{name: "the secret is named before the role", effect: neither, want: reason.SecretNotWritten},
		{name: "a plan without a delivery sends no password"},
		{name: "a targeted plan does not show the wiring", effect: onlyRole, targeted: true},
		{name: "a plan after a partial apply does not show it", effect: onlyRole, prepare: func(s *scene) { s.rotation.Bump.NeedsNewTarget = true }},
		{name: "without resources the secret is enough", effect: onlySecret, prepare: func(s *scene) { s.rotation.Settings.Resources = nil }},
		{name: "a consumer need not write the secret", effect: onlyRole, prepare: func(s *scene) { s.rotation.Settings.Renew = nil }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			s.bumped(0)
			s.rotation.Settings.Resources = []plan.Pattern{role}
			if tt.prepare != nil {
				tt.prepare(s)
			}
			s.ReadOnly(t)
			var got reason.Fault
			if f := renewal.Harm(s.rotation, tt.effect, tt.targeted); f != nil {
				got = *f
			}
			if got.Reason != tt.want || !strings.Contains(got.Message, tt.says) {
				t.Errorf("got %+v, want %q saying %q", got, tt.want, tt.says)
			}
		})
	}
}
