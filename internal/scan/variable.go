package scan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A Variable is an input of the root module.
type Variable struct {
	// Value is the whole present value, from the default, a file or an option, converted to the
	// variable's type and with its optional attributes filled in. It is [cty.NilVal] if there is none.
	Value                cty.Value
	Sensitive, Ephemeral bool
	// Where is the file:line of its declaration.
	Where string
}

// A declaration is a variable block.
type declaration struct {
	at             hcl.Range
	typed          bool
	typeConstraint cty.Type
	defaults       *typeexpr.Defaults
	// defaultValue is [cty.NilVal] if there is none.
	defaultValue                  cty.Value
	nonNull, sensitive, ephemeral bool
}

func readDeclaration(block *hclsyntax.Block) (*declaration, error) {
	d := &declaration{
		at:             block.TypeRange,
		typeConstraint: cty.DynamicPseudoType,
		nonNull:        constantText(block.Body, "nullable") == "false",
		sensitive:      constantText(block.Body, "sensitive") == "true",
		ephemeral:      constantText(block.Body, "ephemeral") == "true",
	}
	var diags hcl.Diagnostics
	if attribute := block.Body.Attributes["type"]; attribute != nil {
		d.typed = true
		switch hcl.ExprAsKeyword(attribute.Expr) {
		case "map": // Terraform still takes these two without an element type.
			d.typeConstraint = cty.Map(cty.DynamicPseudoType)
		case "list":
			d.typeConstraint = cty.List(cty.DynamicPseudoType)
		default:
			d.typeConstraint, d.defaults, diags = typeexpr.TypeConstraintWithDefaults(attribute.Expr)
		}
	}
	if attribute := block.Body.Attributes["default"]; attribute != nil && !diags.HasErrors() {
		d.defaultValue, diags = attribute.Expr.Value(nil)
	}
	if diags.HasErrors() {
		return nil, invalid(diags, d.at)
	}
	return d, nil
}

// takesDefault reports whether the default stands in for what was given, which may be [cty.NilVal].
func (d *declaration) takesDefault(given cty.Value) bool {
	return given == cty.NilVal || d.nonNull && given.IsNull()
}

// convert gives a value the variable's type. It returns no error, since cty's error may quote the value.
func (d *declaration) convert(value cty.Value) (_ cty.Value, fits bool) {
	if d.defaults != nil && !value.IsNull() {
		value = d.defaults.Apply(value)
	}
	value, err := convert.Convert(value, d.typeConstraint)
	return value, err == nil
}

// An assignment is a value for a root variable, and where it was given.
type assignment struct {
	value cty.Value
	at    hcl.Range
	// inCode is set if the value comes from the code's own files, and not from --var or --var-file.
	inCode bool
}

// readVariables works out the root module's inputs.
func (e *evaluation) readVariables(root *moduleCode, o Options) error {
	given, err := readAssignments(root, o)
	if err != nil {
		return err
	}
	e.variables, e.inCode = map[string]Variable{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(root.variables)) {
		d, a := root.variables[name], given[name]
		if d.takesDefault(a.value) {
			a = assignment{d.defaultValue, d.at, true}
		}
		if a.value != cty.NilVal {
			var fits bool
			if a.value, fits = d.convert(a.value); !fits {
				return errorAt(a.at, "the value does not fit var.%s, whose type is declared at %s; mend one of the two", name, placeOf(d.at))
			}
		}
		e.variables[name], e.inCode[name] = Variable{a.value, d.sensitive, d.ephemeral, placeOf(d.at).String()}, a.inCode
	}
	return nil
}

// readAssignments reads the values of root variables in Terraform's order, in which a later one wins.
func readAssignments(root *moduleCode, o Options) (map[string]assignment, error) {
	all, err := filesIn(root.dir, ".tfvars")
	if err != nil {
		return nil, err
	}
	var standard, automatic []string
	for _, path := range all {
		if name := strings.TrimSuffix(filepath.Base(path), ".json"); name == "terraform.tfvars" {
			standard = append(standard, path)
		} else if strings.HasSuffix(name, ".auto.tfvars") {
			automatic = append(automatic, path)
		}
	}
	given := map[string]assignment{}
	for i, path := range slices.Concat(standard, automatic, o.VarFiles) {
		if err := readVarFile(path, i < len(standard)+len(automatic), given); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Vars)) {
		if given[name], err = readVar(name, o.Vars[name], root.variables[name]); err != nil {
			return nil, err
		}
	}
	return given, nil
}

func readVarFile(path string, inCode bool, given map[string]assignment) error {
	body, err := parseFile(path)
	if err != nil {
		return err
	}
	attributes, diags := body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		value, more := attributes[name].Expr.Value(nil)
		given[name], diags = assignment{value, attributes[name].Range, inCode}, diags.Extend(more)
	}
	if diags.HasErrors() {
		return invalid(diags, hcl.Range{Filename: path})
	}
	return nil
}

// readVar reads text as Terraform's -var does: as a plain string, or as HCL if the variable has a complex type.
func readVar(name, text string, d *declaration) (assignment, error) {
	at := hcl.Range{Filename: "--var " + name}
	if d == nil {
		return assignment{}, errorAt(at, "the root module declares no such variable; check its spelling")
	}
	if !d.typed || d.typeConstraint.IsPrimitiveType() {
		return assignment{value: cty.StringVal(text), at: at}, nil
	}
	if expr, err := parseExpression(text, at); err == nil {
		if value, diags := expr.Value(nil); !diags.HasErrors() {
			return assignment{value: value, at: at}, nil
		}
	}
	return assignment{}, fmt.Errorf(`%s: its type asks for a value in HCL, such as {api = 1} or ["a"]; check the shell's quoting, or use --var-file`, at.Filename)
}
