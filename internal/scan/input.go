package scan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (s *scope) variable(name string) cty.Value {
	d := s.code.variables[name]
	var value cty.Value
	switch {
	case s.call == nil:
		value = rootValue(name, s.variables[name].Value, d)
	case variesByInstance(s.call.Body.Attributes[name]):
		value = s.argument(name, d)
	default:
		value = s.call.common.get(name, func() cty.Value { return s.argument(name, d) })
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
		given = s.call.scope.eval(attribute.Expr, s.call.ctx)
		// A large map is often handed on as it is, through thousands of instances.
		if d.defaults == nil && !d.takesDefault(given) && isReference(attribute.Expr) && (d.valid == cty.DynamicPseudoType || given.Type().Equals(d.valid)) {
			return given
		}
		given = s.weigh(given, attribute.SrcRange)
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

func isReference(expr hclsyntax.Expression) bool {
	_, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok
}

func variesByInstance(attribute *hclsyntax.Attribute) bool {
	return attribute != nil && slices.ContainsFunc(attribute.Expr.Variables(), func(t hcl.Traversal) bool {
		return t.RootName() == "each" || t.RootName() == "count"
	})
}
