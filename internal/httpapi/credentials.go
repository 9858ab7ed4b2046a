package httpapi

import (
	"net/http"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/entra"
)

// Callers are who may call the webhook, or /v1.
type Callers struct {
	Tokens auth.Tokens
	// Entra is nil if no Entra token is taken.
	Entra *entra.Trust
}

// Any reports whether there is a way in. Without one, the routes are off.
func (c Callers) Any() bool { return len(c.Tokens) > 0 || c.Entra != nil }

// A callerSection is Callers, with the section of the configuration that a refusal points to.
type callerSection struct {
	Callers
	section string
}

// bearers returns the token of each Authorization header.
func bearers(r *http.Request) ([]string, error) {
	var tokens []string
	for _, value := range r.Header.Values("Authorization") {
		scheme, token, _ := strings.Cut(value, " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return nil, refuse(http.StatusUnauthorized, "The Bearer scheme is missing from the Authorization header. Write Bearer and a space before the token.")
		}
		tokens = append(tokens, strings.TrimSpace(token))
	}
	return tokens, nil
}

// static returns the caller whose static token was presented.
func (c *callerSection) static(presented string) (auth.Caller, error) {
	caller, found, err := c.Tokens.Identify(presented)
	if presented != "" && (found || err != nil) {
		return caller, err
	}
	detail := "The token is not one of the server's " + c.section + ".tokens."
	switch resembles := entra.Resembles(presented); {
	case presented == "":
		detail = "The token is empty. Send a token that the " + c.section + " section of the server's configuration allows."
	case resembles && c.Entra == nil:
		detail += " To accept Entra tokens, configure " + c.section + ".entra."
	case resembles:
		detail += " Send an Entra token only in the header Authorization: Bearer."
	case c.Entra != nil:
		detail += " It is not an Entra token either."
	}
	return auth.Caller{}, refuse(http.StatusUnauthorized, detail)
}

// forEntra reports whether a bearer token that is not known as a static one is for Entra to judge.
func (c *callerSection) forEntra(presented string) bool {
	return c.Entra != nil && entra.Resembles(presented)
}

func (s *Service) apiCaller(r *http.Request) (auth.Caller, error) {
	presented, err := bearers(r)
	if err != nil {
		return auth.Caller{}, err
	}
	if len(presented) != 1 {
		return auth.Caller{}, refuse(http.StatusUnauthorized, "Send exactly one API token, in the header Authorization: Bearer.")
	}
	c, token := s.apiCallers.Load(), presented[0]
	if caller, err := c.static(token); err == nil || !c.forEntra(token) {
		return caller, err
	}
	id, err := s.Entra.Verify(r.Context(), c.Entra, token)
	return c.Entra.Caller(id), err
}

// webhookCredential reports whether a request has a credential. Each that it has must be right.
func (s *Service) webhookCredential(r *http.Request) (present bool, err error) {
	inAuthorization, err := bearers(r)
	if err != nil {
		return true, err
	}
	c, elsewhere := s.webhookCallers.Load(), slices.Concat(r.Header.Values("X-Wobump-Token"), r.URL.Query()["token"])
	for _, token := range elsewhere {
		if _, err := c.static(token); err != nil {
			return true, err
		}
	}
	for _, token := range inAuthorization {
		if _, err = c.static(token); err != nil && c.forEntra(token) {
			err = s.admitEventGrid(r, c.Entra, token)
		}
		if err != nil {
			return true, err
		}
	}
	return len(inAuthorization)+len(elsewhere) > 0, nil
}

func (s *Service) admitEventGrid(r *http.Request, trust *entra.Trust, token string) error {
	id, err := s.Entra.Verify(r.Context(), trust, token)
	if err != nil {
		return err
	}
	note(r, zap.String("actor", id.Name))
	switch {
	case !trust.HasCaller(id):
		return refuse(http.StatusForbidden, "The token's caller is not one of webhook.entra.caller_ids, which by default allows only Event Grid. The server's log names the caller.")
	case !id.IsSubscriber():
		return refuse(http.StatusForbidden, "The token lacks the app role "+entra.SubscriberRole+". Assign it to Microsoft.EventGrid in Entra.")
	}
	return nil
}
