package sim

import (
	"net/http"
	"slices"
	"time"
)

// An apiToken is one that HCP Terraform accepts until it expires.
type apiToken struct {
	id, value string
	expires   time.Time // zero for never
}

// TokenLink is how the account's details lead to the token that asks for them.
type TokenLink int

// The ways to link to a token. Which of them holds for a team's token is not known.
const (
	TokenLinked      TokenLink = iota
	TokenLinkRefused           // the link gives a 404
	TokenLinkMissing
)

const firstTokenID = "at-Zr5cN8wKq2mXe7Hb" //nolint:gosec // An id is no credential.

// SetTerraformToken makes token the only one that HCP Terraform accepts. It never expires.
func (w *World) SetTerraformToken(token string) {
	defer w.enter()()
	w.tokens = []apiToken{{id: firstTokenID, value: token}}
	if !slices.Contains(w.planted, token) {
		w.planted = append(w.planted, token)
	}
}

// IssueTerraformToken returns a further token of the same team, which expires at a time, or never if that is zero.
func (w *World) IssueTerraformToken(expires time.Time) string {
	defer w.enter()()
	token := apiToken{id: w.newID("at"), value: w.plant("terraform-token"), expires: expires}
	w.tokens = append(w.tokens, token)
	return token.value
}

// ExpireTerraformToken has the newest token expire at a time, or never if that is zero.
func (w *World) ExpireTerraformToken(at time.Time) {
	defer w.enter()()
	w.tokens[len(w.tokens)-1].expires = at
}

// SetTokenLink says whether a token can find out when it expires.
func (w *World) SetTokenLink(link TokenLink) {
	defer w.enter()()
	w.tokenLink = link
}

// tokenOf returns the token that a request bears, if that is valid.
func (w *World) tokenOf(r *request) (apiToken, bool) {
	for _, token := range w.tokens {
		if token.value == r.bearer() {
			return token, token.expires.IsZero() || w.now.Before(token.expires)
		}
	}
	return apiToken{}, false
}

func (w *World) readToken(r *request) Reply {
	token, _ := w.tokenOf(r)
	if w.tokenLink != TokenLinked || r.PathValue("token") != token.id {
		return terraformError(http.StatusNotFound)
	}
	type tokenAttributes struct {
		ExpiredAt *string `json:"expired-at"`
	}
	shown := object[tokenAttributes]{ID: token.id, Type: "authentication-tokens"}
	if !token.expires.IsZero() {
		shown.Attributes.ExpiredAt = new(preciseTimestamp(token.expires))
	}
	return shown.reply(http.StatusOK)
}
