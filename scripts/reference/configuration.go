package main

import (
	"encoding/json"
	"io/fs"
	"regexp"
	"slices"

	"github.com/wobump/wobump/api"
)

// A section is a top-level key that holds other keys.
type section struct {
	key
	IsList bool
	Keys   []key
}

// A key is a row of a table. Its name starts at its section.
type key struct{ Name, Type, Default, Meaning string }

func configuration(fs.FS) (any, error) {
	var root schema
	if err := json.Unmarshal([]byte(api.ConfigSchema), &root); err != nil {
		return nil, err
	}
	root.resolve(root.Defs)
	var page struct {
		// Server has the top-level keys that hold no others.
		Server   []key
		Sections []section
	}
	for _, p := range root.Properties {
		if inner := keysIn(p.schema, ""); len(inner) > 0 {
			page.Sections = append(page.Sections, section{keyOf(p, &root, ""), p.Items != nil, inner})
		} else {
			page.Server = append(page.Server, keyOf(p, &root, ""))
		}
	}
	referBack(page.Sections)
	return page, nil
}

// keysIn returns the keys in a mapping, or in the entries of a list, at every depth.
func keysIn(s *schema, prefix string) (keys []key) {
	if s.Items != nil {
		s = s.Items
	}
	// The page explains a credential once, and not at each key that takes one.
	if s.definition() == "credential" {
		return nil
	}
	for _, p := range s.Properties {
		k, separator := keyOf(p, s, prefix), "."
		if p.Items != nil {
			separator = "[]."
		}
		keys = append(append(keys, k), keysIn(p.schema, k.Name+separator)...)
	}
	return keys
}

// pagePath finds a path to the docs in a description. Editors show no links, so the schema has none.
var pagePath = regexp.MustCompile(`docs/reference/([\w-]+\.md(?:#[\w-]+)?)`)

func keyOf(p property, parent *schema, prefix string) key {
	k := key{Name: prefix + p.name, Type: p.typeInWords(), Meaning: pagePath.ReplaceAllString(p.Description, "[$1]($1)")}
	switch {
	case slices.Contains(parent.Required, p.name):
		k.Default = "required"
	case p.Default != nil && string(p.Default) != `""`:
		k.Default = "`" + asYAML(p.Default) + "`"
	}
	return k
}

var needlessQuotes = regexp.MustCompile(`"(\w[\w:/.]*)"`)

// asYAML writes a value as people would in the file.
func asYAML(value json.RawMessage) string {
	return needlessQuotes.ReplaceAllString(string(value), "$1")
}

// referBack shortens the meaning of each key that an earlier section has too.
func referBack(sections []section) {
	first := map[string]string{}
	for _, s := range sections {
		for i, k := range s.Keys {
			if earlier, seen := first[k.Meaning]; seen {
				s.Keys[i].Meaning = "The same as " + earlier + "."
			} else {
				first[k.Meaning] = "`" + k.Name + "` in [`" + s.Name + "`](#" + s.Name + ")"
			}
		}
	}
}
