package check

import (
	"slices"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Secret returns what a listing of a secret's versions shows to be wrong with it, or nil.
func Secret(id ref.Secret, listed []remote.Version) *reason.Fault {
	if len(listed) == 0 {
		return reason.Faultf(reason.SecretNotFound, "The vault has no secret %s. Create or recover it, or correct the binding's secret.", id)
	}
	newest := slices.MaxFunc(listed, func(a, b remote.Version) int { return a.Created.Compare(b.Created) })
	// Terraform may read any of the versions that tie, so only all of them together are a definite "no".
	if slices.ContainsFunc(listed, func(v remote.Version) bool { return v.Enabled && v.Created.Equal(newest.Created) }) {
		return nil
	}
	return reason.Faultf(reason.SecretDisabled, "The newest version of %s is disabled, so Terraform cannot read it. Enable that version, or write a new one.", id)
}

// ListingRefused returns the fault of a listing that the vault, or Entra, refused for good.
func ListingRefused(secret string, f *remote.Failure) *reason.Fault {
	remedy := "Give wobump's Azure identity the Key Vault Reader role, and allow wobump through the vault's firewall."
	if f.Kind == remote.Denied {
		remedy = "Azure does not accept wobump's credential, which may have expired. Check AZURE_TENANT_ID, AZURE_CLIENT_ID and the client secret, certificate or federated credential."
	}
	return reason.Faultf(reason.PermissionDenied, "wobump is not allowed to list the versions of %s (%s). %s", secret, f.Cause, remedy)
}
