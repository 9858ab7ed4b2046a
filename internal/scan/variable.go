package scan

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// A Variable is an input of the root module.
type Variable struct {
	// Value is the whole present value, from the default, a file or an option, converted to the
	// variable's type and with its optional attributes filled in. It is [cty.NilVal] if there is none.
	Value                cty.Value
	Sensitive, Ephemeral bool
	// Typed is set if it declares a type other than any, to which Terraform converts what it is given.
	Typed bool
	// Where is the file:line of its declaration.
	Where string
}

// storedVariable is how a [Variable] leaves a child process.
type storedVariable struct {
	// Value is left out unless it is wholly known, and no secret.
	Value                       json.RawMessage `json:",omitempty"`
	Sensitive, Ephemeral, Typed bool
	Where                       string
}

// MarshalJSON implements json.Marshaler.
func (v Variable) MarshalJSON() (_ []byte, err error) {
	stored := storedVariable{nil, v.Sensitive, v.Ephemeral, v.Typed, v.Where}
	if v.Value != cty.NilVal && v.Value.IsWhollyKnown() && !v.Sensitive && !v.Ephemeral {
		if stored.Value, err = ctyjson.Marshal(v.Value, cty.DynamicPseudoType); err != nil {
			stored.Value = nil // JSON has no infinity, and no counter is one.
		}
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Variable) UnmarshalJSON(text []byte) error {
	var stored storedVariable
	err := json.Unmarshal(text, &stored)
	*v = Variable{Sensitive: stored.Sensitive, Ephemeral: stored.Ephemeral, Typed: stored.Typed, Where: stored.Where}
	if err == nil && stored.Value != nil {
		v.Value, err = ctyjson.Unmarshal(stored.Value, cty.DynamicPseudoType)
	}
	return err
}

// A declaration is a variable block.
type declaration struct {
	budget         *budget
	at             hcl.Range
	typed          bool
	typeConstraint cty.Type
	defaults       *typeexpr.Defaults
	// defaultValue is [cty.NilVal] if there is none.
	defaultValue                  cty.Value
	nonNull, sensitive, ephemeral bool
}

func readDeclaration(b *budget, block *hclsyntax.Block) (*declaration, error) {
	d := &declaration{
		budget:         b,
		at:             block.TypeRange,
		typeConstraint: cty.DynamicPseudoType,
		nonNull:        constantText(block.Body, "nullable") == "false",
		sensitive:      constantText(block.Body, "sensitive") == "true",
		ephemeral:      constantText(block.Body, "ephemeral") == "true",
	}
	var err error
	if attribute := block.Body.Attributes["type"]; attribute != nil {
		d.typed = true
		switch hcl.ExprAsKeyword(attribute.Expr) {
		case "map": // Terraform still takes these two without an element type.
			d.typeConstraint = cty.Map(cty.DynamicPseudoType)
		case "list":
			d.typeConstraint = cty.List(cty.DynamicPseudoType)
		default:
			d.typeConstraint, d.defaults, err = b.typeConstraint(attribute.Expr)
		}
	}
	if attribute := block.Body.Attributes["default"]; attribute != nil && err == nil {
		d.defaultValue, err = b.constant(attribute.Expr)
	}
	return d, err
}

// takesDefault reports whether the default stands in for what was given, which may be [cty.NilVal].
func (d *declaration) takesDefault(given cty.Value) bool {
	return given == cty.NilVal || d.nonNull && given.IsNull()
}

// convert gives a value the variable's type.
func (d *declaration) convert(value cty.Value) (_ cty.Value, fits bool) {
	return conversion{d.budget, d.at}.convert(value, d.typeConstraint, d.defaults)
}

// takesHCL reports whether Terraform reads the text of a -var or a TF_VAR_ as HCL.
func (d *declaration) takesHCL() bool { return d.typed && !d.typeConstraint.IsPrimitiveType() }

// assignVariables gives the root module its inputs.
func (s *scope) assignVariables(given assignments) error {
	s.variables, s.inCode = map[string]Variable{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(s.code.variables)) {
		d, a := s.code.variables[name], given[name]
		if d.takesDefault(a.value) {
			a.value, a.at = d.defaultValue, d.at
		}
		if a.value != cty.NilVal {
			var fits bool
			if a.value, fits = d.convert(a.value); !fits {
				return cmp.Or(s.err, errorAt(a.at, "the value does not fit var.%s, whose type is declared at %s; correct the value or the type", name, placeOf(d.at)))
			}
			if _, ok := s.measure(a.value, a.at); !ok {
				return s.err
			}
		}
		s.variables[name], s.inCode[name] = Variable{a.value, d.sensitive, d.ephemeral, d.typeConstraint != cty.DynamicPseudoType, placeOf(d.at).String()}, a.inCode
	}
	return nil
}
