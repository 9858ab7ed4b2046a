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

// inputs evaluates each var.<name> that the resources read, whatever a run's targets.
func inputs(variables []Variable, defaults map[string]string, resources []*Resource) (map[string]cty.Value, error) {
	for _, v := range variables {
		// Terraform gets all variables in one tfvars file, so bad syntax fails the run even in a variable that is not
		// declared.
		if _, diags := v.parse(); v.HCL && !v.Env && diags.HasErrors() {
			return nil, diags
		}
	}
	given, values := byName(variables), map[string]cty.Value{}
	for _, r := range resources {
		if _, evaluated := values[r.Variable]; evaluated || r.Variable == "" {
			continue
		}
		v, ok := given[r.Variable]
		if text, has := defaults[r.Variable]; has && !ok {
			v, ok = Variable{Key: r.Variable, Value: text, HCL: true}, true
		}
		if !ok {
			return nil, fmt.Errorf("no value for required variable %s", r.Variable)
		}
		value, diags := v.evaluate(len(r.Key) > 0)
		if diags.HasErrors() {
			return nil, diags
		}
		values[r.Variable] = value
	}
	return values, nil
}

// byName returns the variable that feeds each var.<name>. The environment loses
// to any terraform variable.
func byName(variables []Variable) map[string]Variable {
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

// counter returns the whole number, or the null, that lies in value under the given keys.
func counter(value cty.Value, keys []string) (version, error) {
	for _, key := range keys {
		var diags hcl.Diagnostics
		if value, diags = hcl.Index(value, cty.StringVal(key), nil); diags.HasErrors() {
			return version{}, diags
		}
	}
	number, err := convert.Convert(value, cty.Number)
	if err != nil || number.IsNull() {
		return version{}, err
	}
	v := version{set: true}
	err = gocty.FromCtyValue(number, &v.number)
	return v, err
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
	expr, diags := v.parse()
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return expr.Value(nil)
}

func (v Variable) parse() (hcl.Expression, hcl.Diagnostics) {
	return hclsyntax.ParseExpression([]byte(v.Value), v.Key, hcl.InitialPos)
}
