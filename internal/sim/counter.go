package sim

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"
)

// inputs returns the variable that feeds each var.<name>. The environment loses
// to any terraform variable.
func inputs(variables []Variable) map[string]Variable {
	feeding := map[string]Variable{}
	for _, v := range variables {
		name, feeds := v.Key, true
		if v.Env {
			name, feeds = strings.CutPrefix(v.Key, "TF_VAR_")
		}
		if _, taken := feeding[name]; feeds && (!taken || !v.Env) {
			feeding[name] = v
		}
	}
	return feeding
}

// counter evaluates the whole number that lies in v under the given keys.
func (v Variable) counter(keys []string) (int64, error) {
	value, diags := v.evaluate(len(keys) > 0)
	for _, key := range keys {
		if diags.HasErrors() {
			break
		}
		value, diags = hcl.Index(value, cty.StringVal(key), nil)
	}
	if diags.HasErrors() {
		return 0, fmt.Errorf("variable %s: %w", v.Key, diags)
	}
	number, err := convert.Convert(value, cty.Number)
	if err != nil {
		return 0, fmt.Errorf("variable %s: %w", v.Key, err)
	}
	var counter int64
	if err := gocty.FromCtyValue(number, &counter); err != nil {
		return 0, fmt.Errorf("variable %s: %w", v.Key, err)
	}
	return counter, nil
}

// evaluate reads v as Terraform does. The HCL flag does nothing for the
// environment, where the declared type decides whether the text is parsed.
func (v Variable) evaluate(declaredAsMap bool) (cty.Value, hcl.Diagnostics) {
	parsed := v.HCL
	if v.Env {
		parsed = declaredAsMap
	}
	if !parsed {
		return cty.StringVal(v.Value), nil
	}
	expr, diags := hclsyntax.ParseExpression([]byte(v.Value), v.Key, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return expr.Value(nil)
}
