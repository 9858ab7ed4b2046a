package report

import (
	"cmp"
	"fmt"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/status"
)

// A Reason is the stable code of a shortfall. A binding that is not up to date has its status as its reason.
type Reason string

// The reasons of a secret, of a consumer and of a use.
const (
	NotBound   Reason = "not_bound"
	NoVersion  Reason = "no_version"
	TooOld     Reason = "too_old"
	Expired    Reason = "expired"
	OutOfScope Reason = "out_of_scope"

	Unproven     Reason = "unproven"
	OtherVersion Reason = "other_version"
	Unverified   Reason = "unverified"

	NotCovered Reason = "not_covered"
	Unread     Reason = "unread"
)

// A Shortfall is one way in which something does not pass.
type Shortfall struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

// Shortfalls are empty for what passes.
type Shortfalls []Shortfall

// found leaves out the checks that have passed. The result is never nil, so that JSON shows [] and not null.
func found(checks ...*Shortfall) Shortfalls {
	all := Shortfalls{}
	for _, s := range checks {
		if s != nil {
			all = append(all, *s)
		}
	}
	return all
}

// secretShortfalls judges a secret by what one of its bindings shows of it. b is nil if it has none.
func secretShortfalls(req Request, b *api.Binding) Shortfalls {
	if b == nil {
		return found(&Shortfall{NotBound, "The secret has no binding, so wobump does not know its age or who got it. Add a binding for each use, or list the uses under ignore_uses."})
	}
	dates := status.Dates{Created: b.SecretVersionCreatedAt, Expires: b.SecretVersionExpiresAt}
	var age, expiry, scope *Shortfall
	switch {
	case dates.Created.IsZero():
		age = &Shortfall{NoVersion, "wobump has not seen any version of the secret, so its age is not known. Check that the vault has the secret."}
	case dates.OlderThan(req.MaxAge, req.Now):
		age = &Shortfall{TooOld, "The newest version was created at " + phrase.Time(dates.Created) + ". Create a new version. Sending the same version again does not count."}
	}
	if dates.Expired(req.Now) {
		expiry = &Shortfall{Expired, "The newest version expired at " + phrase.Time(dates.Expires) + ". Create a new version."}
	}
	if b.OutOfScope > 0 {
		scope = &Shortfall{OutOfScope, fmt.Sprintf("The token cannot see %d of the consumers and uses. Ask somebody who sees every workspace to run the report.", b.OutOfScope)}
	}
	return found(age, expiry, scope)
}

// deliveryShortfall returns nil only if a run is known to have sent a binding the newest version, and nothing has gone amiss since.
func deliveryShortfall(b *api.Binding, newest string) *Shortfall {
	switch d := b.LastDelivery; {
	case b.Status != api.StatusCurrent && b.Status != api.StatusAdopted:
		return &Shortfall{Reason(b.Status), cmp.Or(b.Message, "wobump has not been able to list the secret lately, so the secret may have changed.")}
	case d == nil:
		return &Shortfall{Unproven, "wobump knows of no run that sent the newest version to this consumer. " + remedy(b)}
	case d.SecretVersion == "" || d.SecretVersion != newest:
		return &Shortfall{OtherVersion, "The last run sent this consumer a version that is not the newest. " + remedy(b)}
	}
	return nil
}

func remedy(b *api.Binding) string {
	command := "wobump rotate " + b.Secret + " --workspace " + b.Workspace + " --reason audit"
	if b.Producer {
		return "This is the producer, so a rotation creates a new password: " + command
	}
	return "To send the newest version: " + command
}

// codeShortfall does not heed verify_code, which lets a rotation go ahead and proves nothing.
func codeShortfall(b *api.Binding) *Shortfall {
	if b.Code == api.CodeMatches {
		return nil
	}
	return &Shortfall{Unverified, "The code does not show that the counter sends this secret. " + b.CodeMessage}
}

func useShortfall(u api.Use) *Shortfall {
	switch u.Status {
	case api.UseStatusIgnored:
		return nil
	case api.UseStatusUnread:
		return &Shortfall{Unread, u.Message}
	default:
		return &Shortfall{NotCovered, "Rotations do not reach this use. " + u.Message}
	}
}
