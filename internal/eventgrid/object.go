package eventgrid

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/buger/jsonparser"
)

// A field is a key of an event or of its data.
type field uint8

const (
	fieldOther field = iota
	fieldEventType
	fieldType
	fieldEventTime
	fieldTime
	fieldTopic
	fieldSource
	fieldSubject
	fieldData
	fieldID
	fieldVaultName
	fieldObjectName
	fieldVersion
	fieldValidationCode
)

var fieldNames = [...]string{
	fieldEventType:      "eventType",
	fieldType:           "type",
	fieldEventTime:      "eventTime",
	fieldTime:           "time",
	fieldTopic:          "topic",
	fieldSource:         "source",
	fieldSubject:        "subject",
	fieldData:           "data",
	fieldID:             "id",
	fieldVaultName:      "vaultName",
	fieldObjectName:     "objectName",
	fieldVersion:        "version",
	fieldValidationCode: "validationCode",
}

// fieldOf ignores case and stray spaces, which a struct's tags could not: Microsoft once published
// a sample with both, and people replay it.
func fieldOf(key []byte) field {
	key = bytes.TrimSpace(key)
	for known, name := range fieldNames {
		if len(name) == len(key) && bytes.EqualFold([]byte(name), key) {
			return field(known)
		}
	}
	return fieldOther
}

// An object holds its values undecoded, so that one of the wrong type spoils nothing else.
type object [len(fieldNames)]struct {
	raw  []byte
	kind jsonparser.ValueType
}

// decodeObject takes valid JSON. Anything but an object has no fields.
func decodeObject(raw []byte) (o object) {
	_ = jsonparser.ObjectEach(raw, func(key, value []byte, kind jsonparser.ValueType, _ int) error {
		f := fieldOf(key)
		o[f].raw, o[f].kind = value, kind
		return nil
	})
	return o
}

// text returns the first of the fields that is a string and not blank.
func (o *object) text(fields ...field) string {
	for _, f := range fields {
		if o[f].kind != jsonparser.String {
			continue
		}
		if text, _ := jsonparser.ParseString(o[f].raw); strings.TrimSpace(text) != "" {
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// data returns an event's data, which may be an object or a string that holds one.
func (o *object) data() *object {
	var raw []byte
	if encoded := []byte(o.text(fieldData)); len(encoded) > 0 && json.Valid(encoded) {
		raw = encoded
	} else if o[fieldData].kind == jsonparser.Object {
		raw = o[fieldData].raw
	}
	return new(decodeObject(raw))
}
