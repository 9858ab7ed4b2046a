package entra

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
)

// clockSkew is how far our clock may be from Entra's.
const clockSkew = 2 * time.Minute

type claims struct {
	jwt.Claims
	Version  string   `json:"ver"`
	TenantID string   `json:"tid"`
	ObjectID string   `json:"oid"`
	Roles    []string `json:"roles"`
	// Scopes are present when an application acts for a person.
	Scopes string `json:"scp"`

	// Only v1 tokens have these. A guest has no UPN.
	AppID      string `json:"appid"`
	UPN        string `json:"upn"`
	UniqueName string `json:"unique_name"`

	// Only v2 tokens have these.
	AuthorizedParty   string `json:"azp"`
	PreferredUsername string `json:"preferred_username"`
}

// check makes every check that needs no signing key.
func (c *claims) check(trust *Trust, now time.Time) error {
	switch {
	case discoveryPaths[c.Version] == "":
		return RefusalError("The token's version is neither 1.0 nor 2.0. Send an Entra access token.")
	case !strings.EqualFold(c.TenantID, trust.TenantID):
		return RefusalError("The token is from another tenant. Sign in to the tenant in entra.tenant_id.")
	case !strings.Contains(c.Issuer, trust.TenantID):
		return errIssuer
	case !slices.ContainsFunc(c.Audience, trust.isAudience):
		return RefusalError("The token is for another audience. Get a token for entra.audience. For a v2 token, that setting must list the application (client) id.")
	case c.Expiry == nil:
		return RefusalError("The token has no expiry. Send an Entra access token.")
	case now.After(c.Expiry.Time().Add(clockSkew)):
		return RefusalError("The token has expired. Get a new one, or check the server's clock.")
	case c.NotBefore != nil && now.Before(c.NotBefore.Time().Add(-clockSkew)):
		return RefusalError("The token is not valid yet. Check the server's clock.")
	case c.callerID() == "" || c.ObjectID == "":
		// An ID token has the same issuer, audience and roles, but names no application.
		return RefusalError("The token does not name its caller. Send an access token, not an ID token.")
	}
	return nil
}

// isAudience is lenient because a v1 token repeats the audience as its caller spelled it.
func (t *Trust) isAudience(audience string) bool {
	return slices.Contains(t.Audiences, strings.ToLower(strings.TrimSuffix(audience, "/")))
}

func (c *claims) callerID() string {
	if c.Version == "1.0" {
		return strings.ToLower(c.AppID)
	}
	return strings.ToLower(c.AuthorizedParty)
}

func (c *claims) identity() Identity {
	id := Identity{callerID: c.callerID(), roles: c.Roles, Name: actor("app", c.callerID(), c.ObjectID)}
	if c.Scopes != "" {
		id.Name = actor("user", cmp.Or(c.UPN, c.PreferredUsername, c.UniqueName), c.ObjectID)
	}
	return id
}
