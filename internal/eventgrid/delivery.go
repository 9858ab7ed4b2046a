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

	"github.com/buger/jsonparser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wobump/wobump/internal/remote"
)

const (
	secretNewVersion      = "microsoft.keyvault.secretnewversioncreated"
	secretNearExpiry      = "microsoft.keyvault.secretnearexpiry"
	secretExpired         = "microsoft.keyvault.secretexpired"
	certificateNewVersion = "microsoft.keyvault.certificatenewversioncreated"
	validation            = "microsoft.eventgrid.subscriptionvalidationevent"
)

// The decoder's own errors quote the body.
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
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if body = bytes.TrimSpace(body); err != nil || !json.Valid(body) {
		return Delivery{}, errNotEvents
	}
	var delivery Delivery
	switch body[0] {
	case '{':
		delivery.add(new(decodeObject(body)))
	case '[':
		_, err = jsonparser.ArrayEach(body, func(event []byte, kind jsonparser.ValueType, _ int, _ error) {
			if kind != jsonparser.Object {
				event = nil
			}
			delivery.add(new(decodeObject(event)))
		})
	default:
		err = errNotEvents
	}
	if err != nil {
		return Delivery{}, errNotEvents
	}
	return delivery, nil
}

func (d *Delivery) add(event *object) {
	switch kind := strings.ToLower(event.text(fieldEventType, fieldType)); kind {
	case secretNewVersion, secretNearExpiry, secretExpired, certificateNewVersion:
		hint, ok := readHint(event)
		if !ok {
			d.Unreadable++
			return
		}
		if kind != secretNewVersion {
			hint.Version = "" // It is an old one, or a certificate's, which need not be its secret's.
		}
		d.Hints = append(d.Hints, hint)
	case validation:
		if code := event.data().text(fieldValidationCode); code != "" {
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
