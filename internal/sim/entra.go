package sim

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	tenantURL           = "https://" + entraHost + "/" + TenantID
	vaultResource       = "https://" + vaultDomain
	accessTokenLifetime = 3599 * time.Second
)

func (*World) discoverInstance(*request) Reply {
	return jsonReply(http.StatusOK, struct {
		Endpoint string   `json:"tenant_discovery_endpoint"`
		Metadata []string `json:"metadata"`
	}{tenantURL + "/v2.0/.well-known/openid-configuration", []string{}})
}

func (*World) discoverTenant(r *request) Reply {
	if r.PathValue("tenant") != TenantID {
		return oauthError(http.StatusBadRequest, "invalid_tenant", "AADSTS90002: There is no such tenant.")
	}
	return jsonReply(http.StatusOK, struct {
		Issuer        string `json:"issuer"`
		Authorization string `json:"authorization_endpoint"`
		Token         string `json:"token_endpoint"`
	}{tenantURL + "/v2.0", tenantURL + "/oauth2/v2.0/authorize", tenantURL + "/oauth2/v2.0/token"})
}

func (w *World) issueToken(r *request) Reply {
	form, err := url.ParseQuery(string(r.body))
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return oauthError(http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: The grant type is not supported.")
	case r.PathValue("tenant") != TenantID || form.Get("client_id") != ClientID:
		return oauthError(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: The tenant has no such application.")
	case form.Get("client_secret") != ClientSecret && form.Get("client_assertion") != ClientAssertion:
		return oauthError(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: The client's credential is wrong.")
	case !slices.Contains(strings.Fields(form.Get("scope")), vaultResource+"/.default"):
		return oauthError(http.StatusBadRequest, "invalid_scope", "AADSTS70011: The scope is not valid.")
	}
	token := w.plant("access-token")
	w.accessTokens[token] = w.now.Add(accessTokenLifetime)
	return jsonReply(http.StatusOK, struct {
		Type      string `json:"token_type"`
		Token     string `json:"access_token"`
		ExpiresIn int    `json:"expires_in"`
	}{"Bearer", token, int(accessTokenLifetime.Seconds())})
}

func entraError(status int) Reply {
	code := "invalid_client"
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		code = "temporarily_unavailable"
	}
	return oauthError(status, code, http.StatusText(status))
}

func oauthError(status int, code, description string) Reply {
	return jsonReply(status, struct {
		Code        string `json:"error"`
		Description string `json:"error_description"`
	}{code, description})
}
