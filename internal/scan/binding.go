package scan

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/ref"
)

// A Binding is a binding as the server's configuration writes it.
type Binding struct {
	Secret       ref.Secret `json:"secret"`
	Workspace    string     `json:"workspace"`
	Variable     string     `json:"variable"`
	Key          Key        `json:"key,omitempty"`
	Renew        *Renew     `json:"renew,omitzero"`
	Resources    []string   `json:"resources"`
	AllowReplace []string   `json:"allow_replace,omitempty"`
}

// Renew makes a binding its secret's producer. It is empty, because Terraform code holds no renewal schedule.
type Renew struct{}

// A Key leads to a counter inside its variable.
type Key []string

// MarshalYAML writes a single key without a list. A key that is not a plain name is written as JSON, because the YAML
// library leaves some text unquoted that it cannot read back, such as "? a".
func (k Key) MarshalYAML() ([]byte, error) {
	switch {
	case len(k) > 1:
		return json.Marshal([]string(k))
	case hclsyntax.ValidIdentifier(k[0]):
		return yaml.Marshal(k[0])
	}
	return json.Marshal(k[0])
}

// YAML returns the bindings as a file that the server can include.
func (r *Report) YAML() ([]byte, error) {
	text, err := yaml.MarshalWithOptions(struct {
		Bindings []Binding `json:"bindings"`
	}{r.Bindings}, yaml.IndentSequence(true))
	if err != nil || len(r.Assumed) == 0 {
		return text, err
	}
	return fmt.Appendf(nil, "# These bindings assume the code's values for var.%s.\n# If the workspace sets other values, scan again with --var or --var-file.\n%s", strings.Join(r.Assumed, ", var."), text), nil
}
