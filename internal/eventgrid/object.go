package eventgrid

import (
	"bytes"
	"encoding/json"
	"strings"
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

// UnmarshalText ignores case and stray spaces, which a struct's tags could not: Microsoft once
// published a sample with both, and people replay it.
func (f *field) UnmarshalText(key []byte) error {
	key = bytes.TrimSpace(key)
	*f = fieldOther
	for known, name := range fieldNames {
		if len(name) == len(key) && bytes.EqualFold([]byte(name), key) {
			*f = field(known)
		}
	}
	return nil
}

// An object holds its values undecoded, so that one of the wrong type spoils nothing else.
type object map[field]json.RawMessage

// decodeObject returns nil for anything but an object.
func decodeObject(raw []byte) object {
	var o object
	if json.Unmarshal(raw, &o) != nil {
		return nil
	}
	return o
}

// text returns the first of the fields that is a string and not blank.
func (o object) text(fields ...field) string {
	for _, f := range fields {
		var text string
		if raw := o[f]; bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &text) == nil {
			if text = strings.TrimSpace(text); text != "" {
				return text
			}
		}
	}
	return ""
}

// data returns an event's data, which may be an object or a string that holds one.
func (o object) data() object {
	if encoded := o.text(fieldData); encoded != "" {
		return decodeObject([]byte(encoded))
	}
	return decodeObject(o[fieldData])
}
