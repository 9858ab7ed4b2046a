package config

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/ref"
)

// A Channel is a place that notifications go to.
type Channel struct {
	// Name is unique, and fit for a metric's label.
	Name string
	Type string // slack, teams or webhook
	// Only a webhook has a Secret. Both were valid when they were loaded, but a file can change.
	URL, Secret auth.Credential
	// Workspaces are those that it hears of.
	Workspaces ref.Scope
}

const (
	signedChannel   = "webhook"
	minSecretLength = 24
)

var channelName = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)

type channelEntry struct {
	Type       string
	Name       *string
	URL        credentialSource
	Secret     *credentialSource
	Workspaces []string
}

// channels must run after the tokens are read, since no signing secret may equal one.
func (l *loader) channels(entries []channelEntry, list place, organizations ref.Organizations) (channels []Channel) {
	names, unnamed := map[string]place{}, map[string]int{}
	for i, entry := range entries {
		at := list.item(i)
		if at.child("type").rejected() {
			continue
		}
		name := entry.Type
		if entry.Name != nil {
			name = *entry.Name
		} else if unnamed[entry.Type]++; unnamed[entry.Type] > 1 {
			name += "-" + strconv.Itoa(unnamed[entry.Type])
		}
		switch first, seen := names[name]; {
		case !channelName.MatchString(name):
			at.child("name").reject("the value is not a valid channel name", "use 1 to 40 lower-case letters, digits and hyphens")
		case seen:
			at.child("name").reject("the channel at "+first.String()+" has the same name", "give each channel its own name")
		default:
			names[name] = at
		}
		channels = append(channels, Channel{
			Name: name, Type: entry.Type,
			URL:        l.channelURL(entry, at.child("url")),
			Secret:     l.signingSecret(entry, at.child("secret")),
			Workspaces: workspaceScope(entry.Workspaces, at.child("workspaces"), organizations),
		})
	}
	if len(channels) > 0 && !slices.ContainsFunc(channels, func(c Channel) bool { return c.Workspaces.Unlimited() }) {
		list.warn("every channel is limited to some workspaces, so nobody is told about the other workspaces, or about a token that expires", "add a channel that has no workspaces key")
	}
	return channels
}

func (l *loader) channelURL(entry channelEntry, at place) auth.Credential {
	credential, value := l.credential(entry.URL, at, "URL", ToServe)
	u, err := url.Parse(value)
	isWebURL := err == nil && u.Hostname() != "" && slices.Contains([]string{"https", "http"}, u.Scheme)
	switch {
	case value == "":
	case !isWebURL:
		at.reject("the stored value is not an https URL", "store the whole URL, starting with https://, without quotes")
	case u.Scheme == "http" && entry.Type != signedChannel:
		at.reject("the stored URL is plain http, which only a channel of type webhook may use", "store the https URL")
	}
	return credential
}

func (l *loader) signingSecret(entry channelEntry, at place) auth.Credential {
	if entry.Secret == nil {
		if entry.Type == signedChannel {
			at.reject("the key is missing, and a channel of type webhook needs a secret to sign its messages", "add it, as {env: NAME} or {file: PATH}")
		}
		return auth.Credential{}
	}
	if entry.Type != signedChannel {
		at.reject("only a channel of type webhook signs its messages", "remove the key")
	}
	credential, value := l.credential(*entry.Secret, at, "secret", ToServe)
	l.rejectIfTokenHas(value, at, "secret")
	if value != "" && utf8.RuneCountInString(value) < minSecretLength {
		at.reject("the stored secret is shorter than "+strconv.Itoa(minSecretLength)+" characters", `store a longer secret, such as the output of "openssl rand -hex 32"`)
	}
	if key, encoded := strings.CutPrefix(value, "whsec_"); encoded {
		if _, err := base64.StdEncoding.DecodeString(key); err != nil {
			at.reject("the stored secret starts with whsec_, but the rest is not base64", "copy the whole secret, with any = at its end")
		}
	}
	return credential
}
