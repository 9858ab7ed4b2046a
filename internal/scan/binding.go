package scan

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/wobump/wobump/internal/rotation"
)

// A Binding has the keys of one in the server's configuration.
type Binding struct {
	Secret       rotation.SecretID `json:"secret"`
	Workspace    string            `json:"workspace"`
	Variable     string            `json:"variable"`
	Key          Key               `json:"key,omitempty"`
	Renew        *Renew            `json:"renew,omitzero"`
	Resources    []string          `json:"resources"`
	AllowReplace []string          `json:"allow_replace,omitempty"`
}

// Renew makes a binding its secret's producer. The code says nothing of a schedule.
type Renew struct{}

// A Key leads to a counter inside its variable.
type Key []string

// MarshalYAML writes a single key without a list.
func (k Key) MarshalYAML() (any, error) {
	if len(k) == 1 {
		return k[0], nil
	}
	return []string(k), nil
}

// YAML returns the bindings as a file that the server can include.
func (r *Report) YAML() ([]byte, error) {
	text, err := yaml.MarshalWithOptions(struct {
		Bindings []Binding `json:"bindings"`
	}{r.Bindings}, yaml.IndentSequence(true))
	if err != nil || len(r.Assumed) == 0 {
		return text, err
	}
	return fmt.Appendf(nil, "# These go by the code's values for var.%s.\n# If the workspace sets others, scan again with --var or --var-file.\n%s", strings.Join(r.Assumed, ", var."), text), nil
}
