package scan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A site is a write-only argument of one resource instance, with its version attribute.
type site struct {
	of *instance
	// version is null if the code sets none.
	value, version field
	doubt          *doubt
}

// A field is an argument, or a part of one.
type field struct {
	path []string
	at   place
	cty.Value
}

func (f field) name() string { return strings.Join(f.path, ".") }

// A survey finds the sites of one instance.
type survey struct {
	of    *instance
	sites []*site
	// others are the arguments that are neither write-only nor versions.
	others []field
}

func surveyOf(i *instance) *survey {
	s := &survey{of: i}
	s.body(i.Body, i.ctx, nil, i.doubtful())
	return s
}

// metaArguments are Terraform's, and no part of the resource.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

func (s *survey) body(body *hclsyntax.Body, ctx *hcl.EvalContext, path []string, d *doubt) {
	fields := map[string]field{}
	for name, attribute := range body.Attributes {
		f := field{path: append(slices.Clip(path), name), at: placeOf(attribute.SrcRange)}
		switch {
		case path != nil:
			f.Value = s.of.scope.weigh(s.of.scope.eval(attribute.Expr, ctx), attribute.SrcRange)
		case slices.Contains(metaArguments, name):
			continue
		default:
			f.Value = s.of.argument(name)
		}
		fields[name] = f
	}
	if path == nil {
		s.azapi(fields, d)
	}
	s.others = append(s.others, s.pair(fields, d)...)

	made := map[string]int{}
	for _, block := range body.Blocks {
		if path != nil || !slices.Contains(metaArguments, block.Type) {
			s.block(block, ctx, d, func() []string {
				name := typeMade(block)
				made[name]++
				return append(slices.Clip(path), name, strconv.Itoa(made[name]-1))
			})
		}
	}
}

// block surveys a block, or each that a dynamic one makes.
func (s *survey) block(block *hclsyntax.Block, ctx *hcl.EvalContext, d *doubt, nextPath func() []string) {
	content, forEach := innerBlock(block.Body, "content"), block.Body.Attributes["for_each"]
	if block.Type != "dynamic" || content == nil || forEach == nil {
		s.body(block.Body, ctx, nextPath(), d)
		return
	}
	iterator := typeMade(block)
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	collection := s.of.scope.eval(forEach.Expr, ctx)
	each, known := elements(collection)
	if !known {
		own := &doubt{placeOf(forEach.SrcRange), "the for_each of the " + typeMade(block) + " blocks", derive(collection)}
		each, d = []memo{{"key": own.unknown(), "value": own.unknown()}}, cmp.Or(d, own)
	}
	for _, element := range each {
		if s.of.scope.err == nil {
			s.body(content.Body, bind(ctx, iterator, element), nextPath(), d)
		}
	}
}

// valueName returns the name of the write-only argument that a version attribute belongs to.
func valueName(name string) (_ string, isVersion bool) {
	for _, suffix := range []string{"_version", "_revision"} {
		if value, ok := strings.CutSuffix(name, suffix); ok && strings.HasSuffix(value, "_wo") {
			return value, true
		}
	}
	return "", false
}

// pair finds the sites among fields that stand side by side, and inside the rest, which it returns.
func (s *survey) pair(fields map[string]field, d *doubt) (rest []field) {
	var values []field
	versions := map[string]field{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value, isVersion := valueName(name); isVersion {
			versions[value] = fields[name]
		} else if strings.HasSuffix(name, "_wo") {
			values = append(values, fields[name])
		} else {
			rest = append(rest, s.inside(fields[name], d)...)
		}
	}
	// A version that is named after no argument serves those that have none, as credentials_wo_version does.
	common := slices.DeleteFunc(slices.Sorted(maps.Keys(versions)), func(name string) bool { return fields[name].path != nil })
	for _, value := range values {
		name := value.path[len(value.path)-1]
		if _, own := versions[name]; !own && len(common) == 1 {
			name = common[0]
		}
		s.add(value, versions[name], d)
	}
	return rest
}

// inside looks into an argument that is an object or a list, as newer providers have in place of blocks.
// It returns what belongs to no site.
func (s *survey) inside(f field, d *doubt) []field {
	parts, _ := f.parts()
	before := len(s.sites)
	if rest := s.pair(parts, d); len(s.sites) > before {
		return rest
	}
	return []field{f}
}

func (f field) parts() (parts map[string]field, known bool) {
	each, known := elements(f.Value)
	parts = map[string]field{}
	for i, element := range each {
		name, ok := textOf(element["key"])
		if !ok || f.Type().IsSetType() {
			name = strconv.Itoa(i)
		}
		parts[name] = field{append(slices.Clip(f.path), name), f.at, element["value"]}
	}
	return parts, known
}

// add takes a version that has no path for one that is missing.
func (s *survey) add(value, version field, d *doubt) {
	if version.path == nil {
		version = field{at: value.at, Value: cty.NullVal(cty.DynamicPseudoType)}
	}
	// A root variable that is null here, beside a version, is one that the workspace fills.
	if value.IsNull() && (version.IsNull() || !has[exact](value.Marks())) {
		return
	}
	s.sites = append(s.sites, &site{of: s.of, value: value, version: version, doubt: d})
}
