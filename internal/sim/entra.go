package sim

import "net/http"

const (
	tenantURL     = "https://" + entraHost + "/" + TenantID
	vaultResource = "https://" + vaultDomain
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
