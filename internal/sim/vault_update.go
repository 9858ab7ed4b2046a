package sim

import (
	"encoding/json"
	"net/http"
)

// updateSecret changes the attributes that are sent and keeps the others. It makes no new version,
// and its reply has no value.
func (v *Vault) updateSecret(r *request) Reply {
	var body struct {
		Attributes struct {
			Enabled   *bool  `json:"enabled"`
			NotBefore *int64 `json:"nbf"`
			Expires   *int64 `json:"exp"`
		} `json:"attributes"`
	}
	if json.Unmarshal(r.body, &body) != nil {
		return vaultError(http.StatusBadRequest)
	}
	version := v.find(r.PathValue("secret"), r.PathValue("version"))
	if version == nil {
		return vaultError(http.StatusNotFound)
	}
	sent := body.Attributes
	if sent.Enabled != nil {
		version.Disabled = !*sent.Enabled
	}
	if sent.NotBefore != nil {
		version.NotBefore = timeOrZero(sent.NotBefore)
	}
	if sent.Expires != nil {
		version.Expires = timeOrZero(sent.Expires)
	}
	version.Updated = v.stamp(v.world.now)
	return jsonReply(http.StatusOK, version.item())
}
