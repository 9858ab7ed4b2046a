package sim

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

// forProviders guards the calls that read a secret's value or write to a secret, which the server must never make.
func forProviders(verb string, next func(*Vault, *request) Reply) handler {
	return func(w *World, r *request) Reply {
		vault := w.vaultAt(r.host)
		switch w.caller(r, vaultResource) {
		case "":
			return vaultError(http.StatusUnauthorized)
		case providerClientID:
			return next(vault, r)
		}
		w.violate("%s %s/%s", verb, vault.name, r.PathValue("secret"))
		return vaultError(http.StatusForbidden)
	}
}

// find returns the version with an id or, without one, that written last. It may return nil.
func (v *Vault) find(name, id string) *Version {
	versions := v.versions(name)
	for i := range slices.Backward(versions) {
		if id == "" || id == versions[i].ID {
			return &versions[i]
		}
	}
	return nil
}

// readSecret does not fall back to an older version if the last is disabled.
func (v *Vault) readSecret(r *request) Reply {
	switch version := v.find(r.PathValue("secret"), r.PathValue("version")); {
	case version == nil:
		return vaultError(http.StatusNotFound)
	case version.Disabled:
		return vaultError(http.StatusForbidden)
	default:
		return version.bundle()
	}
}

// setSecret writes a new version even if the value is the same.
func (v *Vault) setSecret(r *request) Reply {
	var body struct {
		Value      string            `json:"value"`
		Attributes versionAttributes `json:"attributes"`
	}
	if json.Unmarshal(r.body, &body) != nil || body.Value == "" {
		return vaultError(http.StatusBadRequest)
	}
	v.world.planted = append(v.world.planted, body.Value)
	spec := VersionSpec{NotBefore: timeOrZero(body.Attributes.NotBefore), Expires: timeOrZero(body.Attributes.Expires)}
	return v.write(r.PathValue("secret"), body.Value, spec).bundle()
}

func (v Version) bundle() Reply {
	return jsonReply(http.StatusOK, struct {
		Value string `json:"value"`
		versionItem
	}{v.Value, v.item()})
}

func timeOrZero(unix *int64) time.Time {
	if unix == nil {
		return time.Time{}
	}
	return time.Unix(*unix, 0)
}
