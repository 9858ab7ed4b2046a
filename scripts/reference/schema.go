package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// A schema is the part of a JSON Schema that the page shows.
type schema struct {
	Ref  string             `json:"$ref"`
	Defs map[string]*schema `json:"$defs"`

	Description string
	Type        typeNames
	Enum        []string
	Default     json.RawMessage
	Required    []string
	Properties  properties
	Items       *schema

	Minimum, ExclusiveMinimum, MaxItems *int
}

// resolve replaces each $ref by its definition. The outermost description and default win, and the innermost $ref stays.
func (s *schema) resolve(defs map[string]*schema) {
	if def := defs[s.definition()]; def != nil {
		def.resolve(defs)
		own := *s
		*s = *def
		s.Ref, s.Description = cmp.Or(def.Ref, own.Ref), cmp.Or(own.Description, def.Description)
		if own.Default != nil {
			s.Default = own.Default
		}
	}
	for _, p := range s.Properties {
		p.resolve(defs)
	}
	if s.Items != nil {
		s.Items.resolve(defs)
	}
}

// definition returns the name under $defs that the schema refers to, or "".
func (s *schema) definition() string { return strings.TrimPrefix(s.Ref, "#/$defs/") }

// typeInWords says what can be written for a key.
func (s *schema) typeInWords() string {
	switch name := s.definition(); {
	case name == "duration", name == "credential":
		return "[" + name + "](#values)"
	case s.Enum != nil:
		return codes(s.Enum)
	case s.Type[0] == "array" && s.MaxItems != nil:
		return fmt.Sprintf("list of up to %d %ss", *s.MaxItems, s.Items.typeInWords())
	case s.Type[0] == "array":
		return "list of " + s.Items.typeInWords() + "s"
	case s.Items != nil:
		return typeWords[s.Type[0]] + " or list"
	case s.Minimum != nil:
		return fmt.Sprintf("%s, %d or more", typeWords[s.Type[0]], *s.Minimum)
	case s.ExclusiveMinimum != nil:
		return fmt.Sprintf("%s above %d", typeWords[s.Type[0]], *s.ExclusiveMinimum)
	}
	return typeWords[s.Type[0]]
}

var typeWords = map[string]string{
	"object": "mapping", "string": "string", "integer": "whole number", "number": "number", "boolean": "`true`, `false`",
}

// typeNames has the intended type first. The others let YAML users leave out quotes, or a value.
type typeNames []string

func (t *typeNames) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]string)(t))
}

// properties are in the order of the file, which a map would lose.
type properties []property

type property struct {
	name string
	*schema
}

func (ps *properties) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		p := property{name: fmt.Sprint(name)}
		if err := decoder.Decode(&p.schema); err != nil {
			return err
		}
		*ps = append(*ps, p)
	}
	return nil
}
