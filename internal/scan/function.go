package scan

import (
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
	isIterator := func(t hcl.Traversal) bool { return boundTo(t.RootName(), ctx) != cty.NilVal }
	if ctx != nil && !slices.ContainsFunc(e.Variables(), isIterator) {
		s.callResults[e] = value
	}
	return value
}

func (s *scope) evalCall(e *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	name, at := strings.TrimPrefix(e.Name, "core::"), e.Range()
	var args []cty.Value
	for _, arg := range e.Args {
		args = append(args, s.eval(arg, ctx))
	}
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
	if name == "setproduct" && productOfLengths(args) > maxValueSize {
		s.tooLarge(at)
		return cty.DynamicVal
	}
	if special := specialFunction(name); special != nil && len(args) > 0 {
		return special(args, at)
	}
	if f, ok := rearrangingFunctions[name]; ok {
		return s.limitSize(rearrange(name, f, args, at), at)
	}
	return s.limitSize(compute(name, args, at), at)
}

// specialFunction returns the implementation of a function that must set its result's marks itself, or nil. Most of
// these return an argument, or a part of one, unchanged.
func specialFunction(name string) func([]cty.Value, hcl.Range) cty.Value {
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
		return parseResourceID
	case "length":
		return length
	case "tostring":
		return convertTo(cty.String)
	case "tonumber":
		return convertTo(cty.Number)
	case "tomap":
		return convertTo(cty.Map(cty.DynamicPseudoType))
	case "tolist":
		return convertTo(cty.List(cty.DynamicPseudoType))
	case "toset":
		return convertTo(cty.Set(cty.DynamicPseudoType))
	case "sensitive":
		return func(args []cty.Value, at hcl.Range) cty.Value { return args[0].Mark(sensitiveAt{placeOf(at)}) }
	case "nonsensitive":
		return nonsensitive
	}
	return nil
}

// invoke calls a function through HCL, which also converts the arguments to the types that it takes.
func invoke(f function.Function, args []cty.Value, at hcl.Range) cty.Value {
	node := hclsyntax.FunctionCallExpr{Name: "f"}
	for _, arg := range args {
		node.Args = append(node.Args, literal(arg, at))
	}
	value, diags := node.Value(&hcl.EvalContext{Functions: map[string]function.Function{"f": f}})
	if diags.HasErrors() {
		return errorValue(at, diags[0].Summary)
	}
	return value
}

// compute calls a function whose result is a new value. The result is unknown if scan does not implement the function.
func compute(name string, args []cty.Value, at hcl.Range) cty.Value {
	marks, value := derivedMarks(args...), cty.DynamicVal
	if f, ok := computingFunctions[name]; ok {
		bare := make([]cty.Value, len(args))
		for i, arg := range args {
			bare[i], _ = arg.UnmarkDeep()
		}
		value = invoke(f, bare, at)
	} else {
		marks[notEvaluated("the function "+name)] = struct{}{}
	}
	if strings.HasSuffix(name, "encode") || strings.HasPrefix(name, "template") {
		maps.Copy(marks, encodedKeyMarks(args...))
	}
	return value.WithMarks(marks).Mark(operationOf(name))
}

// rearrange calls one of the rearrangingFunctions.
func rearrange(name string, f function.Function, args []cty.Value, at hcl.Range) cty.Value {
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
	value := invoke(f, opened, at)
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

func productOfLengths(args []cty.Value) int {
	product := 1
	for _, arg := range args {
		if each, known := elements(arg); known {
			product = min(product*len(each), maxValueSize+1)
		}
	}
	return product
}
