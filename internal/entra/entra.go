// Package entra verifies the access tokens of Microsoft Entra, v1 and v2.
//
// It uses go-jose and not go-oidc, whose key set fetches again for every bad signature and
// never forgets a withdrawn key.
package entra

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/auth"
)

// Trust says which tokens a route takes. All of it but the names of Roles is in lower case.
type Trust struct {
	TenantID string
	// Audiences have no final slash.
	Audiences []string
	// CallerIDs are the applications that may deliver events.
	CallerIDs []string
	// Roles has what some app roles grant. Any other that is named after a role grants that everywhere.
	Roles map[string]auth.Grant
}

// A RefusalError says, for the caller, which check a token has failed. It quotes nothing from the token.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }

const (
	errUnreadable RefusalError = "The token is not a JWT signed with RS256. Send a complete Entra access token."
	errUnknownKey RefusalError = "The token's signing key is not one that the tenant publishes. Get a new token."
	errSignature  RefusalError = "The token's signature is wrong. Send it as Entra issued it."
	errIssuer     RefusalError = "The token's issuer is not the tenant's. Check entra.tenant_id and azure.cloud."
)

var loginHosts = map[string]string{
	"public":       "login.microsoftonline.com",
	"usgovernment": "login.microsoftonline.us",
	"china":        "login.chinacloudapi.cn",
}

// discoveryPaths come after the tenant in a URL. Each version of token has an issuer and keys of its own.
var discoveryPaths = map[string]string{
	"1.0": "/.well-known/openid-configuration",
	"2.0": "/v2.0/.well-known/openid-configuration",
}

// A Verifier keeps the signing keys of the tenants that it is told to trust. It is safe for concurrent use.
type Verifier struct {
	loginHost string
	client    *http.Client
	log       *zap.Logger

	mu      sync.Mutex
	keySets map[string]*keySet // by the URL of their discovery document
}

// NewVerifier takes public, usgovernment or china as the cloud. It calls nothing until a token needs a key.
func NewVerifier(cloud string, transport http.RoundTripper, log *zap.Logger) *Verifier {
	client := &http.Client{
		Transport: transport,
		// A redirect could lead out of https.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Verifier{loginHost: loginHosts[cloud], client: client, log: log, keySets: map[string]*keySet{}}
}

// Resembles reports whether a credential has the shape of an Entra token.
func Resembles(credential string) bool {
	return strings.HasPrefix(credential, "ey") && strings.Count(credential, ".") == 2
}

// Verify returns whom a token was issued to; what they may do is for the route to say. An error
// that is not a [RefusalError] means that the token cannot be judged now, and may be good.
func (v *Verifier) Verify(ctx context.Context, trust *Trust, presented string) (Identity, error) {
	var c claims
	token, err := jwt.ParseSigned(presented, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil || token.Headers[0].KeyID == "" || token.UnsafeClaimsWithoutVerification(&c) != nil {
		return Identity{}, errUnreadable
	}
	// The claims are checked first, so that a token which is refused anyway causes no fetch of keys.
	if err := c.check(trust, time.Now()); err != nil {
		return Identity{}, err
	}
	key, issuer, err := v.keySet(trust.TenantID, c.Version).find(ctx, token.Headers[0].KeyID)
	switch {
	case err != nil:
		return Identity{}, err
	case token.Claims(key) != nil:
		return Identity{}, errSignature
	case c.Issuer != issuer:
		return Identity{}, errIssuer
	}
	return c.identity(), nil
}

func (v *Verifier) keySet(tenant, version string) *keySet {
	url := "https://" + v.loginHost + "/" + tenant + discoveryPaths[version]
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.keySets[url] == nil {
		v.keySets[url] = newKeySet(source{v.client, url, tenant}, v.log)
	}
	return v.keySets[url]
}
