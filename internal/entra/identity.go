package entra

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wobump/wobump/internal/auth"
)

// SubscriberRole is the app role that Event Grid needs to deliver.
const SubscriberRole = "AzureEventGridSecureWebhookSubscriber"

// oldSubscriberRole is what earlier versions of Azure's set-up script called it.
const oldSubscriberRole = "AzureEventGridSecureWebhook"

// An Identity is the person or the application that a good token was issued to.
type Identity struct {
	// Name is "entra:user:SIGN-IN-NAME (OBJECT-ID)" or "entra:app:CLIENT-ID (OBJECT-ID)".
	Name string

	callerID string
	roles    []string
}

// Role is the highest of the API's roles that the identity has, or none.
func (id Identity) Role() auth.Role {
	var highest auth.Role
	for _, name := range id.roles {
		role, _ := auth.ParseRole(name)
		highest = max(highest, role)
	}
	return highest
}

// IsSubscriber reports whether the identity has [SubscriberRole]. So does whoever created the
// subscription, so ask [Trust.HasCaller] too.
func (id Identity) IsSubscriber() bool {
	return slices.Contains(id.roles, SubscriberRole) || slices.Contains(id.roles, oldSubscriberRole)
}

// HasCaller reports whether the identity's token was obtained by one of CallerIDs.
func (t *Trust) HasCaller(id Identity) bool { return slices.Contains(t.CallerIDs, id.callerID) }

// actor adds the object id because a sign-in name can change, and pass to somebody else.
func actor(kind, name, objectID string) string {
	if name != "" {
		kind += ":"
	}
	return fmt.Sprintf("%s%s%.128s (%.36s)", auth.EntraPrefix, kind, safeName(name), safeName(objectID))
}

// safeName keeps a name from hiding anything, or from passing part of itself off as the object id.
func safeName(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@.-_+#'", r) {
			return r
		}
		return '_'
	}, text)
}
