package scan

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// callFunction evaluates a call. One that refers to no iterator is cached, so that it does not run again for each of
// thousands of instances.
func (s *scope) callFunction(e *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	if value, ok := s.callResults[e]; ok {
		return value
	}
	value := s.evalCall(e, ctx)
	if ctx != nil && !s.usesIterator(e, ctx) {
		s.callResults[e] = value
	}
	return value
}

func (s *scope) usesIterator(expr hclsyntax.Expression, ctx *hcl.EvalContext) bool {
	isIterator := func(t hcl.Traversal) bool { return boundTo(t.RootName(), ctx) != cty.NilVal }
	return !s.spend(2*lengthOf(expr.Range()), expr.Range()) || slices.ContainsFunc(expr.Variables(), isIterator)
}

func (s *scope) evalCall(e *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	name, at := strings.TrimPrefix(e.Name, "core::"), e.Range()
	args := s.arguments(name, e, ctx)
	if e.ExpandFinal {
		each, known := elements(args[len(args)-1])
		if !known {
			return ambiguousValue("the arguments at "+placeOf(at).String()+" are not known", args[len(args)-1], args...)
		}
		args = args[:len(args)-1]
		for _, element := range each {
			args = append(args, element["value"])
		}
	}
	if special := s.specialFunction(name); special != nil && len(args) > 0 {
		return special(args, at)
	}
	if f, ok := rearrangingFunctions[name]; ok {
		return s.rearrange(name, f, args, at)
	}
	return s.compute(name, args, at)
}

// specialFunction returns the implementation of a function that must set its result's marks itself, or nil. Most of
// these return an argument, or a part of one, unchanged.
func (b *budget) specialFunction(name string) func([]cty.Value, hcl.Range) cty.Value {
	switch name {
	case "try":
		return try
	case "can":
		return can
	case "coalesce":
		return coalesce
	case "lookup":
		return lookup
	case "one":
		return one
	case "basename":
		return basename
	case "provider::azapi::parse_resource_id":
		return b.parseResourceID
	case "length":
		return b.length
	case "tostring":
		return b.convertTo(cty.String)
	case "tonumber":
		return b.convertTo(cty.Number)
	case "tomap":
		return b.convertTo(cty.Map(cty.DynamicPseudoType))
	case "tolist":
		return b.convertTo(cty.List(cty.DynamicPseudoType))
	case "toset":
		return b.convertTo(cty.Set(cty.DynamicPseudoType))
	case "sensitive":
		return func(args []cty.Value, at hcl.Range) cty.Value { return args[0].Mark(sensitiveAt{placeOf(at)}) }
	case "nonsensitive":
		return nonsensitive
	case "ephemeralasnull":
		return func(args []cty.Value, _ hcl.Range) cty.Value {
			return ambiguousValue("scan does not evaluate ephemeralasnull", cty.DynamicVal, args...)
		}
	}
	return nil
}

// invoke is the one place that calls a function of cty's. It converts the arguments, and pays for the call.
func (b *budget) invoke(name string, f function.Function, args []cty.Value, at hcl.Range) cty.Value {
	parameters, converted := f.Params(), make([]cty.Value, len(args))
	for len(parameters) < len(args) && f.VarParam() != nil {
		parameters = append(parameters, *f.VarParam())
	}
	if len(parameters) != len(args) {
		return errorValue(at, "Wrong number of function arguments")
	}
	for i, arg := range args {
		var fits bool
		if converted[i], fits = (conversion{b, at}).convert(arg, parameters[i].Type, nil); !fits {
			return errorValue(at, "Invalid function argument")
		}
	}
	if !b.payForCall(name, converted, at) {
		return cty.DynamicVal
	}
	value, err := f.Call(converted)
	if _, isArgument := errors.AsType[function.ArgError](err); isArgument {
		return errorValue(at, "Invalid function argument")
	} else if err != nil {
		return errorValue(at, "Error in function call")
	}
	return value
}

// compute calls a function whose result is a new value. The result is unknown if scan does not implement the function.
func (b *budget) compute(name string, args []cty.Value, at hcl.Range) cty.Value {
	marks, value := derivedMarks(args...), cty.DynamicVal
	if f, ok := computingFunctions[name]; ok {
		bare := make([]cty.Value, len(args))
		for i, arg := range args {
			bare[i], _ = arg.UnmarkDeep()
		}
		value = b.invoke(name, f, bare, at)
	} else {
		marks[notEvaluated("the function "+name)] = struct{}{}
	}
	if !value.IsKnown() && slices.ContainsFunc(args, func(arg cty.Value) bool { return arg.IsKnown() && !arg.Type().IsPrimitiveType() }) {
		marks[mixture{}] = struct{}{}
	}
	if strings.HasSuffix(name, "encode") || strings.HasPrefix(name, "template") {
		// Each key is held against several patterns.
		if z, _ := b.measure(cty.TupleVal(args), at); b.spend(4*z.steps+8*z.keyBytes, at) {
			maps.Copy(marks, encodedKeyMarks(args...))
		}
	}
	return value.WithMarks(marks).Mark(operationOf(name))
}

// rearrange calls one of the rearrangingFunctions.
func (b *budget) rearrange(name string, f function.Function, args []cty.Value, at hcl.Range) cty.Value {
	marks, opened := cty.ValueMarks{}, make([]cty.Value, len(args))
	for i, arg := range args {
		var own cty.ValueMarks
		if opened[i], own = unmarkCollection(expandModule(arg)); name == "zipmap" && i == 0 {
			opened[i], _ = arg.UnmarkDeep()
			own = derivedMarks(arg)
		}
		maps.Copy(marks, own)
	}
	if name == "flatten" {
		if possibleList, found := findPossibleList(opened); found {
			return ambiguousValue("the result of flatten at "+placeOf(at).String()+" is not known", possibleList, args...)
		}
	}
	value := b.invoke(name, f, opened, at)
	// element may return an unknown source as it is. Any other unknown result has lost its elements' marks.
	_, isSource := sourceOf(value)
	keptItsMarks := value.IsKnown() || name == "element" && isSource
	if !keptItsMarks && !hasFailed(value) {
		return ambiguousValue("the result of "+name+" at "+placeOf(at).String()+" is not known", cty.DynamicVal.WithMarks(marks), args...)
	}
	return fixSetMarks(value).WithMarks(marks)
}

// findPossibleList returns an unknown value, at any depth of lists, that may itself be a list. The result of flatten
// is then unknown, but cty's flatten overlooks such a value if it has a mark.
func findPossibleList(values []cty.Value) (cty.Value, bool) {
	for _, v := range values {
		from, _ := sourceOf(v)
		cannotBeList := v.Type() != cty.DynamicPseudoType || from.of != nil && isPresent(v)
		switch bare, _ := v.Unmark(); {
		case !v.IsKnown() && !cannotBeList:
			return v, true
		case v.IsKnown() && !v.IsNull() && (v.Type().IsListType() || v.Type().IsTupleType()):
			if inner, found := findPossibleList(bare.AsValueSlice()); found {
				return inner, true
			}
		}
	}
	return cty.NilVal, false
}
