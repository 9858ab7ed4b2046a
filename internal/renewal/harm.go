package renewal

import (
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
)

// Harm returns a fault if a plan would send a renewal's password to only some of those that need it,
// because of how the counter is wired.
func Harm(r *record.Rotation, effect plan.Effect, targeted bool) *reason.Fault {
	// A targeted plan, or one after a partial apply, lacks resources that are wired correctly.
	showsWiring := len(effect.Delivered) > 0 && !targeted && !r.Bump.NeedsNewTarget
	switch missed := r.Settings.Missed(effect.Delivered); {
	case !r.Settings.Produces() || !showsWiring:
		return nil
	case len(effect.OwnSecret) == 0:
		return reason.Faultf(reason.SecretNotWritten, "The counter feeds %s, but it feeds no azurerm_key_vault_secret that writes %s, so nobody would know the new password. "+
			"Use the counter as the secret's value_wo_version, or remove renew from the binding.", phrase.List(effect.Delivered, 3), r.Settings.Secret)
	case len(missed) > 0:
		return reason.Faultf(reason.ResourceNotWritten, "The counter writes the secret, but does not feed %s, which would keep the old password. "+
			"Use %s in the *_wo_version argument there, or correct the binding's resources.", phrase.List(missed, 3), r.Settings.Counter)
	}
	return nil
}
