package config

import (
	"bytes"
	"encoding/json"

	"github.com/wobump/wobump/internal/binding"
)

// ParseBinding reads one binding from JSON, by the rules for one in a file. The error is a [Faults],
// whose faults have no file.
func (s Scope) ParseBinding(text []byte) (binding.Settings, error) {
	root := newDocument("")
	// JSON is YAML, once the tabs between its values are gone.
	var compact bytes.Buffer
	if json.Compact(&compact, text) != nil {
		root.reject("the text is not JSON", "send one object, with secret, workspace and variable")
		return binding.Settings{}, root.doc.faults
	}
	var entry bindingEntry
	decode(root, parseYAML(root, compact.String()), schemas().binding, &entry)
	settings := entry.settings(root, s)
	if len(root.doc.faults) > 0 {
		return binding.Settings{}, root.doc.faults.sorted("")
	}
	return settings, nil
}
