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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wobump/wobump/internal/rotation"
)

const (
	secretNewVersion      = "microsoft.keyvault.secretnewversioncreated"
	certificateNewVersion = "microsoft.keyvault.certificatenewversioncreated"
	validation            = "microsoft.eventgrid.subscriptionvalidationevent"
)

// The decoder's own errors quote the body.
var errNotEvents = errors.New("the body is not a JSON event or an array of events")

// A Delivery is what one request held.
type Delivery struct {
	// Hints are in the order of their events.
	Hints []rotation.Hint
	// ValidationCode is set if the request holds a handshake. It may hold hints as well.
	ValidationCode string
	// Ignored counts events of no interest. Unreadable counts those with no type, and those of
	// interest that lack what they should name.
	Ignored, Unreadable int
}

// Parse reads one event or a batch. It fails only if the body is not a JSON object or array.
func Parse(body []byte) (Delivery, error) {
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil {
		return Delivery{}, errNotEvents
	}

	events := make([]object, 1)
	switch body = bytes.TrimSpace(body); {
	case bytes.HasPrefix(body, []byte("{")):
		err = json.Unmarshal(body, &events[0])
	case bytes.HasPrefix(body, []byte("[")):
		err = json.Unmarshal(body, &events)
	default:
		return Delivery{}, errNotEvents
	}
	// Unmarshal leaves an element that is not an object nil, and goes on with the others.
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !wrongType {
		return Delivery{}, errNotEvents
	}

	var delivery Delivery
	for _, event := range events {
		delivery.add(event)
	}
	return delivery, nil
}

func (d *Delivery) add(event object) {
	switch kind := strings.ToLower(event.text(fieldEventType, fieldType)); kind {
	case secretNewVersion, certificateNewVersion:
		hint, ok := readHint(event)
		if !ok {
			d.Unreadable++
			return
		}
		if kind == certificateNewVersion {
			hint.Version = "" // It is the certificate's, and need not be its secret's.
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
