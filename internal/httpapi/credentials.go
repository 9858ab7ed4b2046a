package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/auth"
)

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

func identify(tokens auth.Tokens, presented, setting string) (auth.Caller, error) {
	if presented == "" {
		return auth.Caller{}, refuse(http.StatusUnauthorized, "The token is empty. Send one of the server's "+setting+".")
	}
	caller, err := tokens.Identify(presented)
	if errors.Is(err, auth.ErrUnknownToken) {
		return caller, refuse(http.StatusUnauthorized, "The token is not one of the server's "+setting+".")
	}
	return caller, err
}

// as admits callers that have a role to a route of /v1.
func (s *Service) as(needed auth.Role, handler func(http.ResponseWriter, *http.Request, auth.Caller) error) http.HandlerFunc {
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		presented, err := bearers(r)
		if err != nil {
			return err
		}
		if len(presented) != 1 {
			return refuse(http.StatusUnauthorized, "Send one API token, as Authorization: Bearer.")
		}
		caller, err := identify(*s.apiTokens.Load(), presented[0], "api.tokens")
		if err != nil {
			return err
		}
		note(r, zap.String("actor", caller.Name))
		if err := require(caller, needed); err != nil {
			return err
		}
		return handler(w, r, caller)
	})
}

func require(caller auth.Caller, needed auth.Role) error {
	if caller.Role.Allows(needed) {
		return nil
	}
	return refuse(http.StatusForbidden, fmt.Sprintf("This needs the %s role, and the token has %s.", needed, caller.Role))
}

// webhookCredential reports whether a request has a credential. Each that it has must be right.
func (s *Service) webhookCredential(r *http.Request) (present bool, err error) {
	presented, err := bearers(r)
	if err != nil {
		return true, err
	}
	presented = slices.Concat(presented, r.Header.Values("X-Wobump-Token"), r.URL.Query()["token"])
	for _, token := range presented {
		if _, err := identify(*s.webhookTokens.Load(), token, "webhook.tokens"); err != nil {
			return true, err
		}
	}
	return len(presented) > 0, nil
}
