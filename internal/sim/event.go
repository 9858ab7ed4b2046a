package sim

import (
	"encoding/json"
	"time"
)

// Schema is the form in which a subscription delivers events.
type Schema int

// The two delivery schemas.
const (
	EventGridSchema Schema = iota
	CloudEventSchema
)

// Event is a Key Vault event about a secret. To forge one, change its fields.
type Event struct {
	ID        string
	Type      string
	Time      time.Time
	Vault     string
	Secret    string
	Version   string
	NotBefore time.Time
	Expires   time.Time
}

// Event returns the event that announces v, the same each time. It is dated by
// the true clock, whatever the vault's says.
func (v Version) Event() Event {
	return Event{
		ID:        v.eventID,
		Type:      "Microsoft.KeyVault.SecretNewVersionCreated",
		Time:      v.written,
		Vault:     v.Vault,
		Secret:    v.Secret,
		Version:   v.ID,
		NotBefore: v.NotBefore,
		Expires:   v.Expires,
	}
}

type gridEvent[D any] struct {
	ID              string `json:"id"`
	Topic           string `json:"topic"`
	Subject         string `json:"subject"`
	Type            string `json:"eventType"`
	Time            string `json:"eventTime"`
	Data            D      `json:"data"`
	DataVersion     string `json:"dataVersion"`
	MetadataVersion string `json:"metadataVersion"`
}

type cloudEvent struct {
	ID          string     `json:"id"`
	Source      string     `json:"source"`
	SpecVersion string     `json:"specversion"`
	Type        string     `json:"type"`
	Subject     string     `json:"subject"`
	Time        string     `json:"time"`
	Data        secretData `json:"data"`
}

type secretData struct {
	ID         string `json:"Id"`
	VaultName  string `json:"VaultName"`
	ObjectType string `json:"ObjectType"`
	ObjectName string `json:"ObjectName"`
	Version    string `json:"Version"`
	NotBefore  *int64 `json:"NBF"`
	Expires    *int64 `json:"EXP"`
}

// JSON returns the event as one object in the given schema.
func (e Event) JSON(schema Schema) json.RawMessage {
	data := secretData{
		ID:         versionURL(e.Vault, e.Secret, e.Version),
		VaultName:  e.Vault,
		ObjectType: "Secret",
		ObjectName: e.Secret,
		Version:    e.Version,
		NotBefore:  unixOrNil(e.NotBefore),
		Expires:    unixOrNil(e.Expires),
	}
	if schema == CloudEventSchema {
		return encode(cloudEvent{
			ID: e.ID, Source: vaultResourceID(e.Vault), Subject: e.Secret, Type: e.Type, Time: eventTime(e.Time),
			Data: data, SpecVersion: "1.0",
		})
	}
	return encode(gridEvent[secretData]{
		ID: e.ID, Topic: vaultResourceID(e.Vault), Subject: e.Secret, Type: e.Type, Time: eventTime(e.Time),
		Data: data, DataVersion: "1", MetadataVersion: "1",
	})
}

func eventTime(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05.9999999Z")
}
