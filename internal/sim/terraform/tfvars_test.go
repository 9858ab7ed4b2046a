package terraform

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// readBack parses the tfvars file of one variable, as Terraform would.
func readBack(t *testing.T, v Variable) cty.Value {
	t.Helper()
	text, _ := split([]Variable{v, {Key: "next", Value: "1"}})
	file, diags := hclsyntax.ParseConfig([]byte(text), "test.tfvars", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	attributes, _ := file.Body.JustAttributes()
	if len(attributes) != 2 {
		t.Fatalf("%s sets %d variables, want 2", text, len(attributes))
	}
	value, diags := attributes[v.Key].Expr.Value(nil)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	return value
}

func TestAStringReachesTerraformAsItIs(t *testing.T) {
	for _, text := range []string{
		"", "7", "null", `{ a = 1 }`, `say "hi"`, `C:\new`, "two\nlines\r\n\t", "\"\nother = \"1", "${var.x}", "%{ if true }", "$${x}", "%%{x}", "100% $5", "größe 🔑",
	} {
		t.Run(text, func(t *testing.T) {
			if got := readBack(t, Variable{Key: "v", Value: text}); !got.RawEquals(cty.StringVal(text)) {
				t.Errorf("got %#v, want %q", got, text)
			}
		})
	}
}

func TestAnHCLValueIsAnExpression(t *testing.T) {
	got := readBack(t, Variable{Key: "v", Value: "{\n  api = 7 # raised\n} # a map", HCL: true})
	if want := cty.ObjectVal(map[string]cty.Value{"api": cty.NumberIntVal(7)}); !got.RawEquals(want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestAnEnvironmentVariableStaysOutOfTheFile(t *testing.T) {
	file, env := split([]Variable{{Key: "TF_VAR_v", Value: `a="b"`, Env: true, HCL: true}})
	if want := []string{`TF_VAR_v=a="b"`}; file != "" || !slices.Equal(env, want) {
		t.Errorf("got the file %q and the environment %q, want only the environment %q", file, env, want)
	}
}
