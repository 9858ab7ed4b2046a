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
		value = s.moduleInput(name, d)
	default:
		value = s.call.sharedInputs.getOrCompute(name, func() cty.Value { return s.moduleInput(name, d) })
	}
	if d.sensitive {
		return value.Mark(sensitiveAt{placeOf(d.at)})
	}
	return value
}

// rootValue marks each part of a root variable's value with its own path, so that a counter's key can be found later.
func rootValue(name string, value cty.Value, d *declaration) cty.Value {
	if value != cty.NilVal && !value.IsKnown() {
		return value.Mark(sameAs{variable: name})
	}
	// An ephemeral string holds a secret that is given anew for each run, so its value in the code means nothing.
	isSecret := d.ephemeral && value.Type() == cty.String && !isBlank(value)
	if value == cty.NilVal || isSecret {
		value = cty.UnknownVal(d.typeConstraint.WithoutOptionalAttributesDeep()).Mark(sameAs{variable: name})
		if !d.ephemeral {
			value = value.Mark(unsetVariable(name))
		}
		return value
	}
	value, _ = cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) {
		from := source{variable: name}
		for _, step := range path {
			index, isIndex := step.(cty.IndexStep)
			from = from.step(stepName(step), isIndex && index.Key.Type() != cty.String)
		}
		if !part.IsNull() && !part.Type().IsPrimitiveType() {
			return part.Mark(collectionOf(from)).Mark(dependsOn(name)), nil
		}
		return part.Mark(sameAs(from)).Mark(dependsOn(name)), nil
	})
	return fixSetMarks(value)
}

// moduleInput returns the value that a module's call gives one of its variables.
func (s *scope) moduleInput(name string, d *declaration) cty.Value {
	var given cty.Value
	if attribute := s.call.Body.Attributes[name]; attribute != nil {
		given = s.call.scope.evalUnmeasured(attribute.Expr, s.call.ctx)
		// Skip measuring and converting a value that is passed on unchanged: a large map is often passed to thousands of instances.
		hasType := d.defaults == nil && (d.typeConstraint == cty.DynamicPseudoType || given.Type().Equals(d.typeConstraint))
		if _, isReference := attribute.Expr.(*hclsyntax.ScopeTraversalExpr); isReference && hasType && !d.takesDefault(given) {
			return given
		}
		given = s.measured(given, attribute.SrcRange)
	}
	if d.takesDefault(given) {
		if d.defaultValue == cty.NilVal {
			return cty.DynamicVal.Mark(ambiguous{why: s.call.name + " is not given " + name})
		}
		original := given
		given = s.measured(d.defaultValue, d.at)
		if given.IsNull() || given.Type().IsPrimitiveType() {
			given = given.Mark(literalAt{placeOf(s.call.TypeRange), name})
		}
		if original != cty.NilVal {
			given = given.WithMarks(fallbackMarks(original))
		}
	}
	value, fits := d.convert(given)
	if !fits {
		return ambiguousValue("it does not fit the type at "+placeOf(d.at).String(), given)
	}
	return fixSetMarks(value)
}

func variesByInstance(attribute *hclsyntax.Attribute) bool {
	return attribute != nil && slices.ContainsFunc(attribute.Expr.Variables(), func(t hcl.Traversal) bool {
		return t.RootName() == "each" || t.RootName() == "count"
	})
}
