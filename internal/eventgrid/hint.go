package eventgrid

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

var (
	objectURL  = regexp.MustCompile(`^https://([^./]+)\.vault\.[^/]+/(?:secrets|certificates)/([^/?]+)/?([^/?]*)`)
	vaultTopic = regexp.MustCompile(`/providers/microsoft\.keyvault/vaults/([^/]+)/?$`)
	versionID  = regexp.MustCompile(`^[0-9a-f]{32}$`)
)

// readHint reports false if the event names no vault and secret. An event says each twice or
// more, so what its data lacks is taken from the object's URL, and then from the envelope.
func readHint(event *object) (remote.Hint, bool) {
	data := event.data()
	vault, name, version := data.text(fieldVaultName), data.text(fieldObjectName), data.text(fieldVersion)
	if vault == "" || name == "" || version == "" {
		if id := objectURL.FindStringSubmatch(strings.ToLower(data.text(fieldID))); id != nil {
			vault, name, version = cmp.Or(vault, id[1]), cmp.Or(name, id[2]), cmp.Or(version, id[3])
		}
	}
	if vault == "" {
		if topic := vaultTopic.FindStringSubmatch(strings.ToLower(event.text(fieldTopic, fieldSource))); topic != nil {
			vault = topic[1]
		}
	}
	if name == "" {
		name = event.text(fieldSubject)
	}

	secret, err := ref.NewSecret(vault, name)
	if err != nil {
		return remote.Hint{}, false
	}
	hint := remote.Hint{Secret: secret}
	if version = strings.ToLower(version); versionID.MatchString(version) {
		hint.Version = version
	}
	// An offset can carry a time past the years that can be stored, which would fail the whole commit.
	if at, err := time.Parse(time.RFC3339, strings.ToUpper(event.text(fieldEventTime, fieldTime))); err == nil && at.Year() > 0 && at.Year() < 9999 {
		hint.EventTime = at.UTC()
	}
	return hint, true
}
