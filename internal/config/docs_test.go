package config_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
)

type schema struct {
	Ref         string             `json:"$ref"`
	Defs        map[string]*schema `json:"$defs"`
	Description string             `json:"description"`
	Default     json.RawMessage    `json:"default"`
	Properties  map[string]*schema `json:"properties"`
	Items       *schema            `json:"items"`
}

// schemaKeys returns every key of the published schema by its dotted path.
func schemaKeys(t *testing.T) map[string]*schema {
	t.Helper()
	var root schema
	must(t, json.Unmarshal([]byte(api.ConfigSchema), &root))
	keys := map[string]*schema{}
	var walk func(prefix string, s *schema)
	walk = func(prefix string, s *schema) {
		if s.Ref != "" {
			walk(prefix, root.Defs[path.Base(s.Ref)])
		}
		if s.Items != nil {
			walk(prefix, s.Items)
		}
		for name, property := range s.Properties {
			if property.Description == "" && property.Ref != "" {
				property = root.Defs[path.Base(property.Ref)]
			}
			keys[prefix+name] = property
			walk(prefix+name+".", property)
		}
	}
	walk("", &root)
	return keys
}

// exampleOn returns the first block of YAML on a page of the reference.
func exampleOn(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/reference/" + name)
	must(t, err)
	_, example, _ := strings.Cut(string(page), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	return example
}

func TestPageExampleLoads(t *testing.T) {
	t.Parallel()
	cfg := mustLoad(t, folder(t, files{mainFile: exampleOn(t, "configuration.md")}), env{"WOBUMP_API_TOKEN": "t", "TFE_ORGANIZATION": unset, "AZURE_CLIENT_ID": unset})
	wantEqual(t, 2, len(cfg.Bindings))
}

func TestEachExampleHasBindingsThatLoad(t *testing.T) {
	t.Parallel()
	configurations, err := filepath.Glob("../../examples/*/main.tf")
	must(t, err)
	all := files{mainFile: "include: [bindings.d/*.yaml]\n"}
	for _, configuration := range configurations {
		dir := filepath.Dir(configuration)
		bindings, err := os.ReadFile(filepath.Join(dir, "bindings.yaml"))
		must(t, err)
		all["bindings.d/"+filepath.Base(dir)+".yaml"] = string(bindings)
	}
	wantEqual(t, 10, len(mustLoad(t, folder(t, all), nil).Bindings))
}

func TestEveryKeyIsDescribed(t *testing.T) {
	t.Parallel()
	for key, s := range schemaKeys(t) {
		if s.Description == "" {
			t.Errorf("the schema does not describe %s", key)
		}
	}
}

func TestSchemaDefaultsAreTheRealOnes(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{mainFile: oneBinding})
	want := mustLoad(t, dir, nil)
	for key, s := range schemaKeys(t) {
		if s.Default == nil || strings.HasPrefix(key, "bindings.") {
			continue
		}
		t.Run(key, func(t *testing.T) {
			write(t, dir, files{mainFile: fmt.Sprintf("%s%s: %s", oneBinding, strings.ReplaceAll(key, ".", ":\n  "), s.Default)})
			got := mustLoad(t, dir, nil)
			got.Defaults = want.Defaults // They show in the binding.
			wantEqual(t, want, got)
		})
	}
}
