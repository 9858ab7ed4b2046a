//go:build full

package plan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// cutSchemas are provider schemas with only the resource types that the plans use. azurerm's alone
// would be megabytes.
type cutSchemas struct {
	Format    string                 `json:"format_version"`
	Providers map[string]cutProvider `json:"provider_schemas"`
}

type cutProvider struct {
	Resources map[string]json.RawMessage `json:"resource_schemas"`
}

func (c *cutSchemas) add(p *terraform.Plan) error {
	var whole cutSchemas
	var used struct {
		Resources []struct {
			Mode     string `json:"mode"`
			Type     string `json:"type"`
			Provider string `json:"provider_name"`
		} `json:"resource_changes"`
	}
	if err := errors.Join(json.Unmarshal(p.Schemas, &whole), json.Unmarshal(p.JSON, &used)); err != nil {
		return err
	}
	if c.Providers == nil {
		c.Format, c.Providers = whole.Format, map[string]cutProvider{}
	}
	for _, r := range used.Resources {
		if r.Mode != "managed" {
			continue
		}
		schema, ok := whole.Providers[r.Provider].Resources[r.Type]
		if !ok {
			return fmt.Errorf("%s has no schema for %s", r.Provider, r.Type)
		}
		if _, ok := c.Providers[r.Provider]; !ok {
			c.Providers[r.Provider] = cutProvider{map[string]json.RawMessage{}}
		}
		c.Providers[r.Provider].Resources[r.Type] = schema
	}
	return nil
}

func (c *cutSchemas) encode(t *testing.T) []byte {
	t.Helper()
	data, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	return append(data, '\n')
}
