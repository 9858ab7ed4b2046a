package eventgrid

import (
	"encoding/json"
	"strings"
)

// An event has the fields of both schemas. In each pair Event Grid's name comes first, and that of
// CloudEvents second. encoding/json matches the names whatever their case.
type event struct {
	EventType, Type string
	EventTime, Time string
	Topic, Source   string
	Subject         string
	Data            json.RawMessage
}

// eventData has the fields of a Key Vault event and of the validation handshake.
type eventData struct {
	ID, VaultName, ObjectName, Version string
	ValidationCode                     string
	// One of Microsoft's published samples has a space after this key, and people replay it.
	MisspeltObjectName string `json:"objectName "`
}

// data accepts an object, or a string that holds one. A field that cannot be read stays empty.
func (e *event) data() (data eventData) {
	object := e.Data
	var quoted string
	if len(object) > 0 && object[0] == '"' && json.Unmarshal(object, &quoted) == nil {
		object = []byte(quoted)
	}
	_ = json.Unmarshal(object, &data)
	return data
}

// firstOf returns the first value that is not blank. It drops the spaces around the value, which
// one of Microsoft's published samples has.
func firstOf(values ...string) string {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			return value
		}
	}
	return ""
}
