package scan

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
)

// A block is a resource, a data source, an ephemeral resource or a module's call, in one scope.
type block struct {
	*hclsyntax.Block
	scope *scope
	// name is its address without an instance key.
	name      string
	instances []*instance
	// value is what a reference to the block gives.
	value cty.Value
	// sharedInputs caches the inputs that are the same for all instances of a module.
	sharedInputs valueMap
	// countMarks has a mark for each root variable that its count or for_each depends on.
	countMarks cty.ValueMarks
	// countSources mark what decided how many instances there are.
	countSources cty.ValueMarks
}

// An instance is one of a block's instances. A reference to it evaluates to an unknown value with a mark that points
// at it.
type instance struct {
	*block
	address string
	ctx     *hcl.EvalContext
	values  valueMap
	// unknownCount is set on the one instance that stands for all, when count or for_each is not known.
	unknownCount *unknownCount
	// module is set on a call whose code was found.
	module *scope
}

// An unknownCount is a count or a for_each that could not be evaluated.
type unknownCount struct {
	at    place
	what  string
	marks cty.ValueMarks
}

func (s *scope) block(name string) *block {
	if b := s.blocks[name]; b != nil {
		return b
	}
	b := &block{Block: s.code.blocks[name], scope: s, name: s.prefix() + name, value: circular, sharedInputs: valueMap{}, countMarks: cty.ValueMarks{}, countSources: cty.ValueMarks{}}
	s.blocks[name] = b
	switch count, forEach := b.Body.Attributes["count"], b.Body.Attributes["for_each"]; {
	case count != nil:
		b.value = b.expandCount(count)
	case forEach != nil:
		b.value = b.expandForEach(forEach)
	default:
		s.addInstances(1, b.TypeRange)
		b.value = b.add("", nil).value()
	}
	b.value = b.value.Mark(evaluatedAfter{b}).WithMarks(b.countMarks)
	return b
}

// evalCount evaluates a count or a for_each.
func (b *block) evalCount(attribute *hclsyntax.Attribute) cty.Value {
	value := b.scope.eval(attribute.Expr, nil)
	b.noteCount(value)
	return value
}

// noteCount records what went into a value that decides which instances there are.
func (b *block) noteCount(value cty.Value) {
	addDerivedMarks(b.countSources, value)
	for _, name := range marksOf[dependsOn](value.Marks()) {
		b.countMarks[name] = struct{}{}
	}
}

func (b *block) expandCount(attribute *hclsyntax.Attribute) cty.Value {
	count := b.evalCount(attribute)
	if !isWholeNumber(count) {
		return b.addUnknownInstances(attribute, count, "count", "index")
	}
	number, _ := convertKnown(count, cty.Number)
	n, _ := number.AsBigFloat().Int64()
	if !b.scope.addInstances(int(min(n, maxInstances+1)), attribute.SrcRange) {
		return cty.DynamicVal
	}
	var values []cty.Value
	for i := range n {
		index := cty.NumberIntVal(i)
		values = append(values, b.add(instanceKey(index), bind(nil, "count", valueMap{"index": index})).value())
	}
	return cty.TupleVal(values)
}

func (b *block) expandForEach(attribute *hclsyntax.Attribute) cty.Value {
	collection := b.evalCount(attribute)
	each, known := elements(collection)
	hasTextKey := func(e valueMap) bool {
		return e["key"].IsKnown() && !e["key"].IsNull() && e["key"].Type() == cty.String
	}
	if !known || !lists.All(each, hasTextKey) {
		return b.addUnknownInstances(attribute, collection, "each", "key", "value")
	}
	if !b.scope.addInstances(len(each), attribute.SrcRange) {
		return cty.DynamicVal
	}
	values := valueMap{}
	for _, e := range each {
		key, _ := textOf(e["key"])
		values[key] = b.add(instanceKey(cty.StringVal(key)), bind(nil, "each", e)).value()
	}
	return cty.ObjectVal(values)
}

// elements returns each element as a "key" and a "value", the form that each and a dynamic block's iterator have.
func elements(collection cty.Value) (each []valueMap, known bool) {
	collection, marks := unmarkCollection(collection)
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil, false
	}
	for key, value := range collection.Elements() {
		each = append(each, valueMap{"key": key.WithMarks(marks), "value": value.WithMarks(marks)})
	}
	return each, true
}

// addUnknownInstances adds one instance to stand for an unknown number of them, so that their faults are still
// reported.
func (b *block) addUnknownInstances(attribute *hclsyntax.Attribute, value cty.Value, iterator string, parts ...string) cty.Value {
	count := &unknownCount{placeOf(attribute.SrcRange), "the " + attribute.Name + " of " + strings.TrimPrefix(b.name, b.scope.prefix()), derivedMarks(value)}
	unknown := count.unknown()
	each := valueMap{}
	for _, part := range parts {
		each[part] = unknown
	}
	b.scope.addInstances(1, attribute.SrcRange)
	b.add("", bind(nil, iterator, each)).unknownCount = count
	return unknown
}

func (count *unknownCount) unknown() cty.Value {
	return cty.DynamicVal.WithMarks(markAmbiguous(count.what+" is not known", count.marks))
}

func bind(ctx *hcl.EvalContext, name string, parts valueMap) *hcl.EvalContext {
	ctx = ctx.NewChild()
	ctx.Variables = valueMap{name: cty.ObjectVal(parts)}
	return ctx
}

func (b *block) add(key string, ctx *hcl.EvalContext) *instance {
	i := &instance{block: b, ctx: ctx, values: valueMap{}}
	if b.scope.err == nil {
		i.address = b.name + key
	}
	if b.Type == "module" {
		i.loadModule()
	}
	b.instances = append(b.instances, i)
	b.scope.spend(i.price(), b.TypeRange)
	return i
}

// loadModule finds the code of a module's call, and gives the instance a scope for it.
func (i *instance) loadModule() {
	names := append(i.scope.callPath(), i.Labels[0])
	if len(names) > maxModuleDepth {
		i.scope.exceed(i.TypeRange, "modules are nested more than %d deep; check whether a module calls itself", maxModuleDepth)
	}
	if i.scope.err != nil {
		return
	}
	i.noteCount(i.argument("source"))
	c, err := i.scope.modules.module(i.scope.code, names, i.moduleCall())
	if i.scope.err = err; err == nil && c != nil {
		i.module = i.scope.newScope(c, i)
	}
}

// moduleCall evaluates a module's source and version, which may come from variables. It is zero if either is not known.
func (i *instance) moduleCall() code.ModuleCall {
	source, version := i.argument("source"), i.argument("version")
	if !source.IsKnown() || !version.IsKnown() {
		return code.ModuleCall{}
	}
	var call code.ModuleCall
	call.Source, _ = textOf(source)
	call.Constraint, _ = textOf(version)
	return call
}

// inputs returns what a module's call is given.
func (i *instance) inputs() (values []cty.Value) {
	for name := range i.Body.Attributes {
		if name != "providers" && name != "depends_on" {
			values = append(values, expandModule(i.argument(name)))
		}
	}
	return values
}

// instanceKey spells a key as a plan does.
func instanceKey(key cty.Value) string {
	return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]"
}

func (i *instance) value() cty.Value { return cty.DynamicVal.Mark(sameAs{of: i}) }

// resourceType is "module" for a module's call.
func (b *block) resourceType() string {
	if b.Type == "module" {
		return b.Type
	}
	return b.Labels[0]
}

// argument returns what the code sets, and null if it sets nothing.
func (i *instance) argument(name string) cty.Value {
	attribute := i.Body.Attributes[name]
	if attribute == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return i.values.getOrCompute(name, func() cty.Value { return i.scope.eval(attribute.Expr, i.ctx) })
}

// attribute returns what a reference to the instance's attribute gives.
func (i *instance) attribute(name string, at hcl.Range) cty.Value {
	switch {
	case i.module != nil:
		return i.module.output(name, at)
	case i.Type == "resource" && strings.HasSuffix(name, "_wo"):
		return cty.NullVal(cty.DynamicPseudoType)
	case i.Type != "module" && i.Body.Attributes[name] != nil && i.followsCode(name):
		// The provider may compute an argument that is null, so that one stays unknown.
		if value := i.argument(name); !value.IsNull() {
			return value
		}
	case i.Type == "data" && name == "rendered":
		return i.values.getOrCompute(name, i.rendered)
	}
	return cty.DynamicVal.Mark(sameAs(source{of: i}.step(name, false)))
}

// rendered returns the text that a data source such as cloudinit_config or template_file makes of its arguments.
func (i *instance) rendered() cty.Value {
	marks := cty.NewValueMarks(mixture{}, derivedFrom(source{of: i}.step("rendered", false)))
	for _, f := range findUses(i).others {
		maps.Copy(marks, derivedMarks(f.Value))
	}
	return cty.DynamicVal.WithMarks(marks)
}

// followsCode reports whether an attribute has the value that the code gives it. One under ignore_changes may not. Those
// that name a secret are trusted under "all", which is how code leaves a placeholder's value alone.
func (b *block) followsCode(name string) bool {
	ignored := b.ignoreChanges([]string{name})
	return ignored == nil || (name == "name" || name == "key_vault_id") && hcl.ExprAsKeyword(ignored.Expr) == "all"
}

// outermostUnknownCount returns the unknown count or for_each of the instance or of a module around it, or nil.
func (i *instance) outermostUnknownCount() *unknownCount {
	var count *unknownCount
	for ; i != nil; i = i.scope.call {
		if i.unknownCount != nil {
			count = i.unknownCount
		}
	}
	return count
}
