package sim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	versionsPerPage = 25
	emptyPageOdds   = 5 // one page in this many is empty although more follow
	skipToken       = "$skiptoken"
)

type versionPage struct {
	Value    []versionItem `json:"value"`
	NextLink *string       `json:"nextLink"`
}

type versionItem struct {
	ID         string            `json:"id"`
	Attributes versionAttributes `json:"attributes"`
}

type versionAttributes struct {
	Enabled   bool   `json:"enabled"`
	Created   int64  `json:"created"`
	Updated   int64  `json:"updated"`
	NotBefore *int64 `json:"nbf,omitempty"`
	Expires   *int64 `json:"exp,omitempty"`
}

// vaultOp tells apart calls that share a route, so that one listing is one
// OpListVersions however many requests it takes.
func vaultOp(op Op, r *request) Op {
	switch {
	case r.bearer() == "":
		return OpChallenge
	case op == OpListVersions && r.URL.Query().Has(skipToken):
		return OpListMoreVersions
	}
	return op
}

func (w *World) listVersions(r *request) Reply {
	vault, name, query := w.vaultAt(r.host), r.PathValue("secret"), r.URL.Query()
	versions := vault.versions(name)
	if w.caller(r, vaultResource) == "" {
		return vaultError(http.StatusUnauthorized)
	}
	switch _, admitted := w.admit(&vault.limit); {
	case !admitted:
		return vaultError(http.StatusTooManyRequests) // Azure documents no Retry-After.
	case vault.settings.Forbidden:
		return vaultError(http.StatusForbidden)
	case !query.Has("api-version"):
		return vaultError(http.StatusBadRequest)
	case len(versions) == 0 && vault.settings.NotFound:
		return vaultError(http.StatusNotFound)
	}

	// The order is that of the random ids, and the cursor is the last id served.
	cursor := cmp.Or(query.Get(skipToken), "0")
	remaining := slices.DeleteFunc(slices.Clone(versions), func(v Version) bool {
		return v.ID <= cursor || v.listed.After(w.now)
	})
	slices.SortFunc(remaining, func(a, b Version) int { return strings.Compare(a.ID, b.ID) })
	size := min(versionsPerPage, len(remaining))
	if w.rand.IntN(emptyPageOdds) == 0 {
		size = 0
	}

	page := versionPage{Value: []versionItem{}}
	for _, v := range remaining[:size] {
		page.Value = append(page.Value, v.item())
		cursor = v.ID
	}
	if size < len(remaining) {
		page.NextLink = new(fmt.Sprintf("%s:443/secrets/%s/versions?api-version=%s&%s=%s",
			vault.URL(), url.PathEscape(name), url.QueryEscape(query.Get("api-version")), skipToken, cursor))
	}
	return jsonReply(http.StatusOK, page)
}

func (v Version) item() versionItem {
	return versionItem{
		ID: versionURL(v.Vault, v.Secret, v.ID),
		Attributes: versionAttributes{
			Enabled:   !v.Disabled,
			Created:   v.Created.Unix(),
			Updated:   v.Created.Unix(),
			NotBefore: unixOrNil(v.NotBefore),
			Expires:   unixOrNil(v.Expires),
		},
	}
}

func unixOrNil(t time.Time) *int64 {
	if t.IsZero() {
		return nil
	}
	return new(t.Unix())
}

func vaultError(status int) Reply {
	type problem struct {
		Code    string   `json:"code"`
		Message string   `json:"message,omitempty"`
		Inner   *problem `json:"innererror,omitempty"`
	}
	p := problem{Code: strings.ReplaceAll(http.StatusText(status), " ", ""), Message: http.StatusText(status)}
	switch status {
	case http.StatusForbidden:
		p.Inner = &problem{Code: "ForbiddenByRbac"}
	case http.StatusNotFound:
		p.Code = "SecretNotFound"
	case http.StatusTooManyRequests:
		p.Code = "Throttled"
	}
	reply := jsonReply(status, struct {
		Error problem `json:"error"`
	}{p})
	if status == http.StatusUnauthorized {
		reply.Header.Set("WWW-Authenticate", fmt.Sprintf("Bearer authorization=%q, resource=%q", tenantURL, vaultResource))
	}
	return reply
}
