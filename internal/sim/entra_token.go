package sim

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const accessTokenLifetime = 3599 * time.Second

// A grant is what an access token stands for.
type grant struct {
	client   string
	resource string
	expires  time.Time
}

// An application is an identity in the tenant.
type application struct {
	secret    string
	resources []string // for which it may ask
}

// The server and Terraform's providers are told apart, since only the providers may touch a value.
var applications = map[string]application{
	ClientID:         {ClientSecret, []string{vaultResource}},
	providerClientID: {providerClientSecret, []string{vaultResource, "https://" + armHost, "https://graph.microsoft.com"}},
}

func (w *World) issueToken(r *request) Reply {
	form, err := url.ParseQuery(string(r.body))
	client := form.Get("client_id")
	app, known := applications[client]
	scope := slices.IndexFunc(app.resources, func(resource string) bool {
		return slices.Contains(strings.Fields(form.Get("scope")), resource+"/.default")
	})
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return oauthError(http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: The grant type is not supported.")
	case r.PathValue("tenant") != TenantID || !known:
		return oauthError(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: The tenant has no such application.")
	case form.Get("client_secret") != app.secret && (client != ClientID || form.Get("client_assertion") != ClientAssertion):
		return oauthError(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: The client's credential is wrong.")
	case scope < 0:
		return oauthError(http.StatusBadRequest, "invalid_scope", "AADSTS70011: The scope is not valid.")
	}
	g := grant{client: client, resource: app.resources[scope], expires: w.now.Add(accessTokenLifetime)}
	token := g.jwt(w.plant("access-token"))
	w.grants[token] = g
	return jsonReply(http.StatusOK, struct {
		Type      string `json:"token_type"`
		Token     string `json:"access_token"`
		ExpiresIn int    `json:"expires_in"`
	}{"Bearer", token, int(accessTokenLifetime.Seconds())})
}

// jwt has the claims that the azurerm provider reads. No client checks the signature.
func (g grant) jwt(signature string) string {
	claims := encode(struct {
		Audience string `json:"aud"`
		Tenant   string `json:"tid"`
		App      string `json:"appid"`
		Object   string `json:"oid"`
		Expires  int64  `json:"exp"`
	}{g.resource, TenantID, g.client, g.client, g.expires.Unix()})
	part := base64.RawURLEncoding.EncodeToString
	return part([]byte(`{"alg":"RS256","typ":"JWT"}`)) + "." + part(claims) + "." + signature
}

// caller returns the client whose token for a resource a request carries, or "".
func (w *World) caller(r *request, resource string) string {
	if g := w.grants[r.bearer()]; g.resource == resource && w.now.Before(g.expires) {
		return g.client
	}
	return ""
}
