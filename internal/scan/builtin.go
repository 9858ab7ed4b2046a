package scan

import (
	"maps"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// rearrangingFunctions move elements between collections without changing them, so each element keeps its marks.
var rearrangingFunctions = map[string]function.Function{
	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "concat": stdlib.ConcatFunc,
	"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc,
	"reverse": stdlib.ReverseListFunc, "setproduct": stdlib.SetProductFunc, "slice": stdlib.SliceFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
}

// computingFunctions make a new value, which is only derived from their arguments.
var computingFunctions = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc, "compact": stdlib.CompactFunc,
	"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "distinct": distinctFunc,
	"floor": stdlib.FloorFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "lower": stdlib.LowerFunc,
	"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "range": stdlib.RangeFunc,
	"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "setintersection": stdlib.SetIntersectionFunc,
	"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "sort": stdlib.SortFunc,
	"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,

	// These are Terraform's own, and not in cty's standard library.
	"alltrue": quantifier(cty.True, cty.Value.And), "anytrue": quantifier(cty.False, cty.Value.Or), "replace": replaceFunc,
	"endswith": textTest(strings.HasSuffix), "startswith": textTest(strings.HasPrefix), "strcontains": textTest(strings.Contains),
}

// The operations that a message names in words.
const (
	arithmetic computedBy = "arithmetic"
	template   computedBy = "a template"
	hash       computedBy = "a hash"
	clock      computedBy = "a clock"
)

func operationOf(name string) computedBy {
	switch {
	case strings.Contains(name, "sha"), strings.Contains(name, "md5"), name == "bcrypt", name == "uuidv5":
		return hash
	case strings.Contains(name, "time"), name == "formatdate":
		return clock
	}
	return computedBy("the function " + name)
}

var stringParameter = function.Parameter{Type: cty.String}

func textTest(test func(string, string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{stringParameter, stringParameter},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

func quantifier(start cty.Value, join func(cty.Value, cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.List(cty.Bool)}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result := start
			for _, v := range args[0].Elements() {
				if v.IsNull() {
					v = cty.False
				}
				result = join(result, v)
			}
			return result, nil
		},
	})
}

// replaceFunc is Terraform's replace, in which a pattern between slashes is a regular expression.
var replaceFunc = function.New(&function.Spec{
	Params: []function.Parameter{stringParameter, stringParameter, stringParameter},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if pattern, isRegex := betweenSlashes(args[1].AsString()); isRegex {
			return stdlib.RegexReplace(args[0], cty.StringVal(pattern), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	},
})

// betweenSlashes returns the text as it is if it does not stand between slashes.
func betweenSlashes(text string) (string, bool) {
	if len(text) > 1 && text[0] == '/' && text[len(text)-1] == '/' {
		return text[1 : len(text)-1], true
	}
	return text, false
}

// distinctFunc replaces cty's, which compares each element with every other.
var distinctFunc = function.New(&function.Spec{
	Params: stdlib.DistinctFunc.Params(),
	Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
	Impl: func(args []cty.Value, kind cty.Type) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(kind).RefineNotNull(), nil
		} else if args[0].LengthInt() == 0 {
			return args[0], nil
		}
		var kept []cty.Value
		seen := cty.NewValueSet(kind.ElementType())
		for _, element := range args[0].Elements() {
			if !seen.Has(element) {
				seen.Add(element)
				kept = append(kept, element)
			}
		}
		return cty.ListVal(kept), nil
	},
})

func (b *budget) convertTo(wanted cty.Type) func([]cty.Value, hcl.Range) cty.Value {
	return func(args []cty.Value, at hcl.Range) cty.Value {
		value, fits := conversion{b, at}.convert(args[0], wanted, nil)
		if !fits {
			return errorValue(at, "Invalid function argument", args...)
		}
		return fixSetMarks(value)
	}
}

func one(args []cty.Value, at hcl.Range) cty.Value {
	switch each, known := elements(args[0]); {
	case !args[0].IsKnown():
		return ambiguousValue("the elements at "+placeOf(at).String()+" are not known", args[0])
	case !known || len(each) > 1:
		return errorValue(at, "Invalid function argument", args...)
	case len(each) == 1:
		return each[0]["value"]
	}
	return cty.NullVal(cty.DynamicPseudoType).WithMarks(marksWithoutIdentity(args[0]))
}

// length leaves out the elements' marks, because their values do not affect the result.
func (b *budget) length(args []cty.Value, at hcl.Range) cty.Value {
	v, marks := unmarkCollection(args[0])
	switch {
	case v.Type() == cty.String:
		v = b.invoke("length", stdlib.StrlenFunc, []cty.Value{v}, at)
	case v.IsNull() || v.Type().IsPrimitiveType():
		v = errorValue(at, "Invalid function argument")
	case v.IsKnown():
		v, _ = v.Length().Unmark()
	default:
		v = cty.UnknownVal(cty.Number)
	}
	return v.WithMarks(marks).Mark(operationOf("length"))
}

// basename also resolves basename(secret.versionless_id) to the secret's name. Code uses that form to make a read wait
// until the secret has been written.
func basename(args []cty.Value, at hcl.Range) cty.Value {
	if from, _ := sourceOf(args[0]); from.is(secretType, "versionless_id") || from.is(secretType, "resource_versionless_id") {
		return from.of.attribute("name", at).WithMarks(marksWithoutIdentity(args[0]))
	}
	value := cty.UnknownVal(cty.String)
	if text, ok := textOf(args[0]); ok {
		value = cty.StringVal(path.Base(text))
	}
	return value.WithMarks(derivedMarks(args...)).Mark(operationOf("basename"))
}

// parseResourceID resolves only the id of a Key Vault secret. AzAPI's users take the name from it to make a read wait
// until the secret has been written.
func (b *budget) parseResourceID(args []cty.Value, at hcl.Range) cty.Value {
	id := args[len(args)-1]
	from, _ := sourceOf(id)
	if !from.is(secretType, "resource_versionless_id") {
		return b.compute("parse_resource_id", args, at)
	}
	parts := valueMap{"name": from.of.attribute("name", at), "parent_id": from.of.attribute("key_vault_id", at)}
	for _, name := range []string{"id", "type", "parts", "provider_namespace", "resource_group_name", "subscription_id"} {
		parts[name] = b.compute("parse_resource_id", args, at)
	}
	return cty.ObjectVal(parts).WithMarks(marksWithoutIdentity(id))
}

func nonsensitive(args []cty.Value, _ hcl.Range) cty.Value {
	value, marks := args[0].Unmark()
	marks = maps.Clone(marks)
	for _, mark := range marksOf[sensitiveAt](marks) {
		delete(marks, mark)
	}
	return value.WithMarks(marks)
}
