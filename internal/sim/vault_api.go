package sim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	itemsPerPage  = 25
	emptyPageOdds = 5 // one page in this many is empty although more follow
	skipToken     = "$skiptoken"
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

// listStatus returns the status of a request for either list.
func (w *World) listStatus(vault *Vault, r *request) int {
	if w.caller(r, vaultResource) == "" {
		return http.StatusUnauthorized
	}
	switch _, admitted := w.admit(&vault.limit); {
	case !admitted:
		return http.StatusTooManyRequests // Azure documents no Retry-After.
	case vault.settings.Forbidden, vault.settings.RoleBySecret && r.PathValue("secret") == "":
		return http.StatusForbidden
	case !r.URL.Query().Has("api-version"):
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (w *World) listVersions(r *request) Reply {
	vault := w.vaultAt(r.host)
	versions := vault.versions(r.PathValue("secret"))
	if status := w.listStatus(vault, r); status != http.StatusOK {
		return vaultError(status)
	}
	if len(versions) == 0 && vault.settings.NotFound {
		return vaultError(http.StatusNotFound)
	}

	// The order is that of the random ids, and the cursor is the last id served.
	cursor := cmp.Or(r.URL.Query().Get(skipToken), "0")
	remaining := slices.DeleteFunc(slices.Clone(versions), func(v Version) bool {
		return v.ID <= cursor || v.listed.After(w.now)
	})
	slices.SortFunc(remaining, func(a, b Version) int { return strings.Compare(a.ID, b.ID) })
	page := versionPage{Value: []versionItem{}}
	for _, v := range remaining[:min(w.pageSize(), len(remaining))] {
		page.Value = append(page.Value, v.item())
		cursor = v.ID
	}
	if len(page.Value) < len(remaining) {
		page.NextLink = vault.nextLink(r, cursor)
	}
	return jsonReply(http.StatusOK, page)
}

// listSecrets shows each secret that is not deleted with its current version's attributes, but not that version's id.
// The cursor is a count, so a secret that is deleted between two pages makes the list skip another.
func (w *World) listSecrets(r *request) Reply {
	vault := w.vaultAt(r.host)
	if status := w.listStatus(vault, r); status != http.StatusOK {
		return vaultError(status)
	}
	skip, _ := strconv.Atoi(r.URL.Query().Get(skipToken))
	page, size, position := versionPage{Value: []versionItem{}}, w.pageSize(), 0
	for _, name := range vault.names {
		current := vault.lastListed(name)
		if current == nil {
			continue
		}
		if position++; position <= skip {
			continue
		}
		if len(page.Value) == size {
			page.NextLink = vault.nextLink(r, strconv.Itoa(skip+size))
			break
		}
		page.Value = append(page.Value, versionItem{vault.URL() + "/secrets/" + current.Secret, current.item().Attributes})
	}
	return jsonReply(http.StatusOK, page)
}

// lastListed returns the version that was written last of those that lists show, or nil.
func (v *Vault) lastListed(name string) *Version {
	versions := v.versions(name)
	for i := range slices.Backward(versions) {
		if !versions[i].listed.After(v.world.now) {
			return &versions[i]
		}
	}
	return nil
}

func (w *World) pageSize() int {
	if w.rand.IntN(emptyPageOdds) == 0 {
		return 0
	}
	return itemsPerPage
}

func (v *Vault) nextLink(r *request, cursor string) *string {
	return new(fmt.Sprintf("%s:443%s?api-version=%s&%s=%s", v.URL(), r.URL.EscapedPath(), url.QueryEscape(r.URL.Query().Get("api-version")), skipToken, cursor))
}

func (v Version) item() versionItem {
	return versionItem{
		ID: versionURL(v.Vault, v.Secret, v.ID),
		Attributes: versionAttributes{
			Enabled:   !v.Disabled,
			Created:   v.Created.Unix(),
			Updated:   v.Updated.Unix(),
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
