package scan

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An evaluation is what all the modules of one configuration share.
type evaluation struct {
	budget
	library   *library
	variables map[string]Variable
	// inCode says which of them have their values from the code, which a workspace may override.
	inCode    map[string]bool
	workspace cty.Value
}

// A scope is one instance of a module. It evaluates a name when it is first asked for, so two modules
// may use each other's outputs, as they may in Terraform.
type scope struct {
	*evaluation
	code *code
	// call is nil for the root module.
	call   *instance
	values memo
	blocks map[string]*block
}

func (e *evaluation) newScope(c *code, call *instance) *scope {
	return &scope{evaluation: e, code: c, call: call, values: memo{}, blocks: map[string]*block{}}
}

// prefix starts every address in the module.
func (s *scope) prefix() string {
	if s.call == nil {
		return ""
	}
	return s.call.address + "."
}

// A memo holds values that are worked out once.
type memo map[string]cty.Value

var circular = undecidable("it refers to itself", cty.DynamicVal)

func (m memo) get(name string, work func() cty.Value) cty.Value {
	if _, ok := m[name]; !ok {
		m[name] = circular
		m[name] = work()
	}
	return m[name]
}

// reference evaluates a name such as var.x, and whatever follows it.
func (s *scope) reference(t hcl.Traversal, ctx *hcl.EvalContext) cty.Value {
	for c := ctx; c != nil; c = c.Parent() {
		if v, ok := c.Variables[t.RootName()]; ok {
			return s.traverse(v, t[1:])
		}
	}
	length := 2
	switch t.RootName() {
	case "data", "ephemeral", "resource":
		length = 3
	}
	if len(t) < length {
		return failure(t.SourceRange(), "Invalid reference")
	}
	name := strings.TrimPrefix(spell(t[:length]), "resource.")
	return s.traverse(s.named(name, t.SourceRange()), t[length:])
}

func (s *scope) named(name string, at hcl.Range) cty.Value {
	switch kind, rest, _ := strings.Cut(name, "."); {
	case kind == "var" && s.code.variables[rest] != nil:
		return s.values.get(name, func() cty.Value { return s.variable(rest) })
	case kind == "local" && s.code.locals[rest] != nil:
		return s.values.get(name, func() cty.Value { return s.weigh(s.eval(s.code.locals[rest].Expr, nil), at) })
	case name == "terraform.workspace":
		return s.workspace
	case kind == "path", kind == "terraform":
		return cty.DynamicVal.Mark(unevaluated(name))
	case s.code.blocks[name] != nil:
		return s.block(name).value
	}
	return cty.DynamicVal.Mark(undecided{why: name + " is not declared"})
}

func (s *scope) variable(name string) cty.Value {
	d := s.code.variables[name]
	var value cty.Value
	if s.call == nil {
		value = rootValue(name, s.variables[name].Value, d)
	} else {
		value = s.argument(name, d)
	}
	if d.sensitive {
		return value.Mark(sensitive{placeOf(d.at)})
	}
	return value
}

// rootValue marks each part of a root variable as what it is.
func rootValue(name string, value cty.Value, d *declaration) cty.Value {
	// An ephemeral variable holds a secret, which is given anew for each run.
	if value == cty.NilVal || d.ephemeral && value.Type() == cty.String && !isBlank(value) {
		value = cty.UnknownVal(d.valid.WithoutOptionalAttributesDeep()).Mark(exact{variable: name})
		if !d.ephemeral {
			value = value.Mark(unset(name))
		}
		return value
	}
	value, _ = cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) {
		from := source{variable: name}
		for _, step := range path {
			switch step := step.(type) {
			case cty.GetAttrStep:
				from = from.step(step.Name, false)
			case cty.IndexStep:
				key, _ := textOf(step.Key)
				from = from.step(key, step.Key.Type() != cty.String)
			}
		}
		if !part.IsNull() && !part.Type().IsPrimitiveType() {
			return part.Mark(within(from)).Mark(restsOn(name)), nil
		}
		return part.Mark(exact(from)).Mark(restsOn(name)), nil
	})
	return settle(value)
}

// argument is what a module's call gives one of its variables.
func (s *scope) argument(name string, d *declaration) cty.Value {
	var given cty.Value
	if attribute := s.call.Body.Attributes[name]; attribute != nil {
		given = s.weigh(s.call.scope.eval(attribute.Expr, s.call.ctx), attribute.SrcRange)
	}
	if d.takesDefault(given) {
		if d.fallback == cty.NilVal {
			return cty.DynamicVal.Mark(undecided{why: s.call.name + " is not given " + name})
		}
		passedOver := given
		given = d.fallback
		if given.IsNull() || given.Type().IsPrimitiveType() {
			given = given.Mark(written{placeOf(s.call.TypeRange), name})
		}
		if passedOver != cty.NilVal {
			given = given.WithMarks(standingInFor(passedOver))
		}
	}
	value, fits := d.conform(given)
	if !fits {
		return undecidable("it does not fit the type at "+placeOf(d.at).String(), given)
	}
	return settle(value)
}

func (s *scope) output(name string, at hcl.Range) cty.Value {
	block := s.code.outputs[name]
	if block == nil || block.Body.Attributes["value"] == nil {
		return failure(at, "Unsupported attribute")
	}
	return s.values.get("output."+name, func() cty.Value {
		value := s.weigh(s.eval(block.Body.Attributes["value"].Expr, nil), at)
		if constant(block.Body, "sensitive") == "true" {
			return value.Mark(sensitive{placeOf(block.TypeRange)})
		}
		return value
	})
}

// spell writes a reference as an address.
func spell(t hcl.Traversal) string {
	var text strings.Builder
	for _, step := range t {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text.WriteString(step.Name)
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			text.WriteString(instanceKey(step.Key))
		}
	}
	return text.String()
}

// references returns the entries of a list such as depends_on. Old code has them in quotes.
func references(attribute *hclsyntax.Attribute) []hcl.Traversal {
	if attribute == nil {
		return nil
	}
	items, _ := hcl.ExprList(attribute.Expr)
	var found []hcl.Traversal
	for _, item := range items {
		t, diags := hcl.AbsTraversalForExpr(item)
		if diags.HasErrors() {
			value, _ := item.Value(nil)
			text, _ := textOf(value)
			t, diags = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		}
		if !diags.HasErrors() {
			found = append(found, t)
		}
	}
	return found
}
