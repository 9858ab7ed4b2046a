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

// readHint reports false if the event names no vault and secret. An event repeats those names, so
// what its data lacks is taken from the secret's URL, and then from the topic and the subject.
func readHint(e *event) (remote.Hint, bool) {
	data := e.data()
	vault, name, version := firstOf(data.VaultName), firstOf(data.ObjectName, data.MisspeltObjectName), firstOf(data.Version)
	if vault == "" || name == "" || version == "" {
		if id := objectURL.FindStringSubmatch(strings.ToLower(firstOf(data.ID))); id != nil {
			vault, name, version = cmp.Or(vault, id[1]), cmp.Or(name, id[2]), cmp.Or(version, id[3])
		}
	}
	if vault == "" {
		if topic := vaultTopic.FindStringSubmatch(strings.ToLower(firstOf(e.Topic, e.Source))); topic != nil {
			vault = topic[1]
		}
	}
	secret, err := ref.NewSecret(vault, firstOf(name, e.Subject))
	if err != nil {
		return remote.Hint{}, false
	}
	hint := remote.Hint{Secret: secret}
	if version = strings.ToLower(version); versionID.MatchString(version) {
		hint.Version = version
	}
	at, err := time.Parse(time.RFC3339, strings.ToUpper(firstOf(e.EventTime, e.Time)))
	// A time outside these years may not be storable in UTC, which would fail the commit of the whole batch.
	if storable := at.Year() > 0 && at.Year() < 9999; err == nil && storable {
		hint.EventTime = at.UTC()
	}
	return hint, true
}
