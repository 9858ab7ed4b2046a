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

// A field is an argument, or a part of one.
type field struct {
	path []string
	at   place
	cty.Value
}

func (f field) name() string { return strings.Join(f.path, ".") }

// A useFinder finds the uses in one resource instance.
type useFinder struct {
	of   *instance
	uses []*use
	// others are the arguments that are neither write-only nor versions.
	others []field
	// idleVersions are the version attributes that belong to no use.
	idleVersions []field
	// dynamicSources mark what decided how many dynamic blocks there are.
	dynamicSources cty.ValueMarks
}

func findUses(i *instance) *useFinder {
	finder := &useFinder{of: i, dynamicSources: cty.ValueMarks{}}
	finder.searchBody(i.Body, i.ctx, nil, i.outermostUnknownCount())
	for _, u := range finder.uses {
		u.hazard = finder.hazard(u)
	}
	return finder
}

// metaArguments belong to Terraform itself, and are never sent to the provider.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

func (finder *useFinder) searchBody(body *hclsyntax.Body, ctx *hcl.EvalContext, path []string, count *unknownCount) {
	if !finder.of.scope.spend(instanceSteps+len(path)*elementSteps, finder.of.TypeRange) {
		return
	}
	fields := map[string]field{}
	for name, attribute := range body.Attributes {
		f := field{path: append(slices.Clip(path), name), at: placeOf(attribute.SrcRange)}
		switch {
		case path != nil:
			f.Value = finder.of.scope.eval(attribute.Expr, ctx)
		case slices.Contains(metaArguments, name):
			continue
		default:
			f.Value = finder.of.argument(name)
		}
		fields[name] = f
	}
	if path == nil {
		finder.findAzAPI(fields, count)
	}
	rest := finder.pairFields(fields, count)
	finder.others = append(finder.others, rest...)

	made := map[string]int{}
	for _, block := range body.Blocks {
		if path != nil || !slices.Contains(metaArguments, block.Type) {
			finder.searchBlock(block, ctx, count, func() []string {
				name := effectiveType(block)
				made[name]++
				return append(slices.Clip(path), name, strconv.Itoa(made[name]-1))
			})
		}
	}
}

// searchBlock searches a nested block, or each block that a dynamic one generates.
func (finder *useFinder) searchBlock(block *hclsyntax.Block, ctx *hcl.EvalContext, count *unknownCount, nextPath func() []string) {
	content, forEach := innerBlock(block.Body, "content"), block.Body.Attributes["for_each"]
	if block.Type != "dynamic" || content == nil || forEach == nil {
		finder.searchBody(block.Body, ctx, nextPath(), count)
		return
	}
	iterator := effectiveType(block)
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	collection := finder.of.scope.eval(forEach.Expr, ctx)
	addDerivedMarks(finder.dynamicSources, collection)
	each, known := elements(collection)
	if !known {
		own := &unknownCount{placeOf(forEach.SrcRange), "the for_each of the " + effectiveType(block) + " blocks", derivedMarks(collection)}
		each, count = []valueMap{{"key": own.unknown(), "value": own.unknown()}}, cmp.Or(count, own)
	}
	for _, element := range each {
		if finder.of.scope.err == nil {
			finder.searchBody(content.Body, bind(ctx, iterator, element), nextPath(), count)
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

// pairFields pairs the write-only arguments among sibling fields with their version attributes, and searches inside
// the other fields. It returns the fields that belong to no use.
func (finder *useFinder) pairFields(fields map[string]field, count *unknownCount) (rest []field) {
	var values []field
	versions := map[string]field{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value, isVersion := valueName(name); isVersion {
			versions[value] = fields[name]
		} else if strings.HasSuffix(name, "_wo") {
			values = append(values, fields[name])
		} else {
			rest = append(rest, finder.searchInside(fields[name], count)...)
		}
	}
	// A version attribute that matches no argument's name, such as credentials_wo_version, serves all that lack their
	// own.
	common := slices.DeleteFunc(slices.Sorted(maps.Keys(versions)), func(name string) bool { return fields[name].path != nil })
	idle := maps.Clone(versions)
	for _, value := range values {
		name := value.path[len(value.path)-1]
		if _, own := versions[name]; !own && len(common) == 1 {
			name = common[0]
		}
		if finder.add(value, versions[name], count) {
			delete(idle, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(idle)) {
		finder.idleVersions = append(finder.idleVersions, idle[name])
	}
	return rest
}

// searchInside searches an argument that is an object or a list, which newer providers have in place of blocks. It
// returns the parts that belong to no use.
func (finder *useFinder) searchInside(f field, count *unknownCount) []field {
	parts, _ := f.parts()
	before := len(finder.uses)
	if rest := finder.pairFields(parts, count); len(finder.uses) > before {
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

// add records a use, and reports whether the argument has a value. version is the zero field if the code sets none.
func (finder *useFinder) add(value, version field, count *unknownCount) bool {
	finder.of.scope.spend(useSteps, finder.of.TypeRange)
	if version.path == nil {
		version = noVersion(value)
	}
	// A null value is no use, unless it is a root variable with a version beside it: the workspace then sets it.
	if setByWorkspace := hasMark[sameAs](value.Marks()) && !version.IsNull(); value.IsNull() && !setByWorkspace {
		return false
	}
	u := newUse(finder.of, value, version, count)
	if u.holdsOnlyIDs() {
		if version.path != nil {
			finder.others = append(finder.others, version) // A bump of its counter is a side effect.
		}
		return true
	}
	finder.uses = append(finder.uses, u)
	return true
}

// noVersion stands for the version attribute of an argument that has none.
func noVersion(value field) field {
	return field{at: value.at, Value: cty.NullVal(cty.DynamicPseudoType)}
}
