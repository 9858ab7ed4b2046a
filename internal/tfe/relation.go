package tfe

import "encoding/json"

// A relation points to another object.
type relation struct {
	id, kind string
	// null is set only by an explicit null. A relation that is missing, or has only links, says nothing.
	null bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *relation) UnmarshalJSON(text []byte) error {
	var outer struct {
		Data json.RawMessage `json:"data"`
	}
	if err := json.Unmarshal(text, &outer); err != nil || outer.Data == nil {
		return err
	}
	var data struct {
		ID   string `json:"id"`
		Type string `json:"type"`
	}
	err := json.Unmarshal(outer.Data, &data)
	*r = relation{id: data.ID, kind: data.Type, null: string(outer.Data) == "null"}
	return err
}
