package scan

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A conversion gives a value a type, and fills in its optional attributes. The libraries would do that in one call, but
// defaults can multiply a value without bound, and cty compares each element's type with every other's. So a conversion
// goes part by part, and pays for each.
type conversion struct {
	*budget
	at hcl.Range
}

// convert takes a value that has been measured. It returns no error, since cty's may quote the value.
func (c conversion) convert(v cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (_ cty.Value, fits bool) {
	if wanted == cty.DynamicPseudoType || defaults == nil && v.Type().Equals(wanted) {
		return v, true
	}
	if !c.spend(expressionSteps+priceOfMarks(v), c.at) {
		return cty.NilVal, false
	}
	bare, marks := v.Unmark()
	hasKeys := v.Type().IsObjectType() || v.Type().IsMapType()
	switch {
	case !hasElements(bare):
		v, fits = c.whole(bare, wanted)
	case hasKeys && wanted.IsObjectType():
		v, fits = c.object(bare.AsValueMap(), wanted, defaults)
	case hasKeys && wanted.IsMapType():
		v, fits = c.mapping(bare.AsValueMap(), wanted, defaults)
	case !hasKeys && (wanted.IsListType() || wanted.IsSetType()):
		v, fits = c.sequence(bare.AsValueSlice(), wanted, defaults)
	case v.Type().IsTupleType() && wanted.IsTupleType() && bare.LengthInt() == wanted.Length():
		v, fits = c.tuple(bare.AsValueSlice(), wanted, defaults)
	}
	if !fits {
		return cty.NilVal, false
	}
	return v.WithMarks(marks), true
}

func hasElements(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

// whole leaves a value to cty. It has no elements, or elements that need only a common type.
func (c conversion) whole(v cty.Value, wanted cty.Type) (cty.Value, bool) {
	z, _ := c.measure(v, c.at)
	c.measure(cty.NullVal(wanted.WithoutOptionalAttributesDeep()), c.at)
	if z.hasHugeText && wanted == cty.Number {
		c.fail(errHugeNumber(c.at))
	}
	if !c.spend(z.textSteps+priceOfUnifying(partsOf(v.Type())), c.at) {
		return cty.NilVal, false
	}
	v, err := convert.Convert(v, wanted)
	return v, err == nil
}

func (c conversion) object(given valueMap, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, bool) {
	attributes := make(valueMap, len(wanted.AttributeTypes()))
	for name, kind := range wanted.AttributeTypes() {
		v, isGiven := given[name]
		if !isGiven && !wanted.AttributeOptional(name) || !c.spend(attributeSteps+len(name)/bytesPerStep, c.at) {
			return cty.NilVal, false
		}
		if !isGiven {
			v = cty.NullVal(cty.DynamicPseudoType)
		}
		var fits bool
		if attributes[name], fits = c.convert(c.orDefault(v, name, defaults), kind, within(defaults, name)); !fits {
			return cty.NilVal, false
		}
	}
	return cty.ObjectVal(attributes), true
}

func (c conversion) orDefault(v cty.Value, name string, defaults *typeexpr.Defaults) cty.Value {
	if defaults == nil {
		return v
	}
	switch value, hasDefault := defaults.DefaultValues[name]; {
	case hasDefault && v.IsNull():
		return c.measured(value, c.at)
	case hasDefault && !value.IsNull() && !v.IsKnown() && v.Type() != cty.DynamicPseudoType:
		return v.RefineNotNull()
	}
	return v
}

// within returns the defaults for an attribute, for an element of a tuple or, with "", for those of a collection.
func within(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[key]
}

func (c conversion) mapping(elements valueMap, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, bool) {
	var types []cty.Type
	for key, element := range elements {
		var fits bool
		if elements[key], fits = c.convert(element, wanted.ElementType(), within(defaults, "")); !fits {
			return cty.NilVal, false
		}
		types = append(types, elements[key].Type())
	}
	if !areAlike(types) {
		return c.whole(cty.ObjectVal(elements), wanted)
	}
	return cty.MapVal(elements), true
}

func (c conversion) sequence(elements []cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, bool) {
	types := make([]cty.Type, len(elements))
	for i, element := range elements {
		var fits bool
		if elements[i], fits = c.convert(element, wanted.ElementType(), within(defaults, "")); !fits {
			return cty.NilVal, false
		}
		types[i] = elements[i].Type()
	}
	switch {
	case wanted.IsSetType() && !c.spend(priceOfSet(elements), c.at):
		return cty.NilVal, false
	case !areAlike(types):
		return c.whole(cty.TupleVal(elements), wanted)
	case wanted.IsSetType():
		return cty.SetVal(elements), true
	}
	return cty.ListVal(elements), true
}

// areAlike reports whether there are types, and all are the same.
func areAlike(types []cty.Type) bool {
	return len(types) > 0 && !slices.ContainsFunc(types, func(t cty.Type) bool { return !t.Equals(types[0]) })
}

func (c conversion) tuple(elements []cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, bool) {
	for i, kind := range wanted.TupleElementTypes() {
		var fits bool
		if elements[i], fits = c.convert(elements[i], kind, within(defaults, strconv.Itoa(i))); !fits {
			return cty.NilVal, false
		}
	}
	return cty.TupleVal(elements), true
}

// typeConstraint reads a variable's type. HCL would evaluate and convert each default in it without a limit, so that is
// paid for first.
func (b *budget) typeConstraint(expr hclsyntax.Expression) (cty.Type, *typeexpr.Defaults, error) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if optional, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && optional.Name == "optional" && len(optional.Args) == 2 {
			optional.Args[1] = literal(b.payForDefault(optional.Args[0], optional.Args[1]), optional.Args[1].Range())
		}
		return nil
	})
	if b.err != nil {
		return cty.NilType, nil, b.err
	}
	kind, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return cty.NilType, nil, invalid(diags, expr.Range())
	}
	return kind, defaults, nil
}

// payForDefault returns the default of an optional attribute, any of whose elements may grow to the size of its type,
// or be compared with all the others in a set.
func (b *budget) payForDefault(kind, expr hclsyntax.Expression) cty.Value {
	value, err := b.constant(expr)
	if b.fail(err); b.err != nil {
		return cty.DynamicVal
	}
	z, _ := b.measure(value, expr.Range())
	if z.hasHugeText && mentions(kind, "number") {
		b.fail(errHugeNumber(expr.Range()))
	}
	b.spend(times(z.elements, lengthOf(kind.Range())+z.steps)+z.textSteps+priceOfUnifying([]cty.Type{value.Type()}), expr.Range())
	return value
}

func mentions(expr hclsyntax.Expression, name string) bool {
	return slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == name })
}
