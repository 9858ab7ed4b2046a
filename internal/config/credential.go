package config

import (
	"errors"
	"regexp"

	"github.com/wobump/wobump/internal/auth"
)

// A credentialSource says where a credential is kept. The schema asks for exactly one of the two.
type credentialSource struct {
	Env, File *string
}

var (
	envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)
	// conventionalName tells TFE_TOKEN, which a message may quote, from a token put in its place.
	conventionalName = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,15}(?:_[A-Z0-9]{1,16})+$`)
)

// credential checks the source, and reads it if the purpose is at least neededFor. The value is
// empty if it was not read. Faults call the credential what, such as "token".
func (l *loader) credential(s credentialSource, at place, what string, neededFor Purpose) (credential auth.Credential, value string) {
	var subject, remedy string
	switch {
	case s.Env != nil && s.File == nil:
		if !envName.MatchString(*s.Env) {
			at.child("env").reject("the value is not the name of an environment variable", "write only the variable's name, without $ and without its value")
		}
		if at.child("env").rejected() || l.purpose < neededFor {
			return credential, ""
		}
		subject, remedy = "the environment variable", "set it to the "+what+", or name another source with {env: NAME} or {file: PATH}"
		if conventionalName.MatchString(*s.Env) {
			subject += " " + *s.Env
		}
		content, set := l.lookupEnv(*s.Env)
		if !set {
			at.reject(subject+" is not set", remedy)
		}
		credential = auth.FromEnv(*s.Env, content)
	case s.File != nil && s.Env == nil:
		path := l.path(*s.File, at.child("file"))
		if path == "" {
			at.child("file").reject("the value is empty", "write the path of the file that holds the credential")
		}
		if at.child("file").rejected() || l.purpose < neededFor {
			return credential, ""
		}
		subject, remedy = "the credential's file", "name a readable file that holds only the "+what+"; a relative path starts at this file's folder"
		credential = auth.FromFile(path)
	default:
		return credential, ""
	}
	value, err := credential.Value()
	if err != nil {
		at.reject(subject+" cannot be used: "+errors.Unwrap(err).Error(), remedy)
	}
	return credential, value
}

// token reads a credential whose value no other token or signing secret may have.
func (l *loader) token(s credentialSource, at place, neededFor Purpose) auth.Credential {
	credential, value := l.credential(s, at, "token", neededFor)
	if l.rejectIfTokenHas(value, at, "token"); value != "" && !at.rejected() {
		l.tokenPlaces[value] = at
	}
	return credential
}

func (l *loader) rejectIfTokenHas(value string, at place, what string) {
	if first, seen := l.tokenPlaces[value]; seen {
		at.reject("the "+what+" has the same value as "+first.key()+" at "+first.String(), "use a different value for each, because otherwise one gives the rights of both")
	}
}
