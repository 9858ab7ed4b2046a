package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
)

// EntraPrefix starts the name of every caller with an Entra token, and of no [Token].
const EntraPrefix = "entra:"

// A Token admits whoever presents its credential.
type Token struct {
	Name string
	Grant
	Credential Credential
}

// Tokens are those that one route accepts.
type Tokens []Token

// Identify returns the caller whose token was presented, in a time that does not depend on how
// much of any token it matches. It fails only if nothing matches and a credential could not be
// read: the token may be that one, so the caller should be told to try again.
func (ts Tokens) Identify(presented string) (caller Caller, found bool, err error) {
	// Digests are all of one length, so the comparison hides a token's length too.
	digest := sha256.Sum256([]byte(presented))
	var (
		match      *Token
		unreadable error
	)
	for i, token := range ts {
		value, err := token.Credential.Value()
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf(`token "%s": %w`, token.Name, err))
			continue
		}
		known := sha256.Sum256([]byte(value))
		// Two files can come to hold the same value after the start. The one that allows less then wins.
		if subtle.ConstantTimeCompare(digest[:], known[:]) == 1 && (match == nil || token.allowsLess(match.Grant)) {
			match = &ts[i]
		}
	}
	if match == nil {
		return Caller{}, false, unreadable
	}
	return Caller{Name: match.Name, Grants: []Grant{match.Grant}}, true, nil
}
