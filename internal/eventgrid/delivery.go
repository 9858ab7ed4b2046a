// Package eventgrid reads what Azure Event Grid posts to a webhook, in its own schema or as
// CloudEvents.
//
// It is lenient on purpose. Event Grid drops a batch that is refused, while a wrong hint costs
// only a look at the vault. No address in an event is kept.
package eventgrid

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/smallfile"
)

const (
	secretNewVersion      = "microsoft.keyvault.secretnewversioncreated"
	secretNearExpiry      = "microsoft.keyvault.secretnearexpiry"
	secretExpired         = "microsoft.keyvault.secretexpired"
	certificateNewVersion = "microsoft.keyvault.certificatenewversioncreated"
	validation            = "microsoft.eventgrid.subscriptionvalidationevent"
)

// errNotEvents replaces the errors of encoding/json, which quote the body.
var errNotEvents = errors.New("the body is not a JSON event or an array of events")

// A Delivery is what one request held.
type Delivery struct {
	// Hints are in the order of their events.
	Hints []remote.Hint
	// ValidationCode is set if the request holds a handshake. It may hold hints as well.
	ValidationCode string
	// Ignored counts events of no interest. Unreadable counts those with no type, and those of
	// interest that lack what they should name.
	Ignored, Unreadable int
}

// Parse reads one event or a batch. It fails only if the body is not a JSON object or array.
func Parse(body []byte) (Delivery, error) {
	body = bytes.TrimSpace(smallfile.Text(body))
	if !json.Valid(body) {
		return Delivery{}, errNotEvents
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	switch body[0] {
	case '{':
	case '[':
		_, _ = decoder.Token() // This steps over the bracket, so that events are decoded one at a time.
	default:
		return Delivery{}, errNotEvents
	}
	var delivery Delivery
	var next event
	for decoder.More() {
		next = event{}
		// The JSON is valid, so only a value of the wrong type can fail, and its field stays empty.
		_ = decoder.Decode(&next)
		delivery.add(&next)
	}
	return delivery, nil
}

func (d *Delivery) add(e *event) {
	switch kind := strings.ToLower(firstOf(e.EventType, e.Type)); kind {
	case secretNewVersion, secretNearExpiry, secretExpired, certificateNewVersion:
		hint, ok := readHint(e)
		if !ok {
			d.Unreadable++
			return
		}
		if kind != secretNewVersion {
			// These events name an old version, or a certificate's, which may differ from its secret's.
			hint.Version = ""
		}
		d.Hints = append(d.Hints, hint)
	case validation:
		if code := firstOf(e.data().ValidationCode); code != "" {
			d.ValidationCode = code
		} else {
			d.Unreadable++
		}
	case "":
		d.Unreadable++
	default:
		d.Ignored++
	}
}
