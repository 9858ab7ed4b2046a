package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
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
	// common are the inputs that all instances of a module share.
	common memo
	// basis has a mark for each root variable that had a say in which instances there are.
	basis cty.ValueMarks
}

// An instance is one of a block's instances. A reference to it is an unknown value, whose mark
// leads back here.
type instance struct {
	*block
	address string
	ctx     *hcl.EvalContext
	values  memo
	// doubt is set on one that stands for instances which may not exist.
	doubt *doubt
	// module is set on a call whose code was found.
	module *scope
}

// A doubt is a count or a for_each that could not be worked out.
type doubt struct {
	at    place
	what  string
	marks cty.ValueMarks
}

func (s *scope) block(name string) *block {
	if b := s.blocks[name]; b != nil {
		return b
	}
	b := &block{Block: s.code.blocks[name], scope: s, name: s.prefix() + name, value: circular, common: memo{}, basis: cty.ValueMarks{}}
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
	b.value = b.value.Mark(after{b}).WithMarks(b.basis)
	return b
}

// expansion evaluates a count or a for_each.
func (b *block) expansion(attribute *hclsyntax.Attribute) cty.Value {
	value := b.scope.eval(attribute.Expr, nil)
	for _, name := range marked[restsOn](value.Marks()) {
		b.basis[name] = struct{}{}
	}
	return value
}

func (b *block) expandCount(attribute *hclsyntax.Attribute) cty.Value {
	count := b.expansion(attribute)
	if !isWhole(count) {
		return b.addDoubtful(attribute, count, "count", "index")
	}
	number, _ := as(count, cty.Number)
	n, _ := number.AsBigFloat().Int64()
	if !b.scope.addInstances(int(min(n, maxInstances+1)), attribute.SrcRange) {
		return cty.DynamicVal
	}
	var values []cty.Value
	for i := range n {
		index := cty.NumberIntVal(i)
		values = append(values, b.add(instanceKey(index), bind(nil, "count", memo{"index": index})).value())
	}
	return cty.TupleVal(values)
}

func (b *block) expandForEach(attribute *hclsyntax.Attribute) cty.Value {
	collection := b.expansion(attribute)
	each, known := elements(collection)
	if !known || slices.ContainsFunc(each, func(e memo) bool { return !e["key"].IsKnown() || e["key"].IsNull() || e["key"].Type() != cty.String }) {
		return b.addDoubtful(attribute, collection, "each", "key", "value")
	}
	if !b.scope.addInstances(len(each), attribute.SrcRange) {
		return cty.DynamicVal
	}
	values := memo{}
	for _, e := range each {
		key, _ := textOf(e["key"])
		values[key] = b.add(instanceKey(cty.StringVal(key)), bind(nil, "each", e)).value()
	}
	return cty.ObjectVal(values)
}

// elements returns the key and the value of each element.
func elements(collection cty.Value) (each []memo, known bool) {
	collection, marks := open(collection)
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil, false
	}
	for key, value := range collection.Elements() {
		each = append(each, memo{"key": key.WithMarks(marks), "value": value.WithMarks(marks)})
	}
	return each, true
}

// addDoubtful adds one instance for however many there are, so that their faults still show.
func (b *block) addDoubtful(attribute *hclsyntax.Attribute, value cty.Value, iterator string, parts ...string) cty.Value {
	d := &doubt{placeOf(attribute.SrcRange), "the " + attribute.Name + " of " + strings.TrimPrefix(b.name, b.scope.prefix()), derive(value)}
	unknown := d.unknown()
	each := memo{}
	for _, part := range parts {
		each[part] = unknown
	}
	b.scope.addInstances(1, attribute.SrcRange)
	b.add("", bind(nil, iterator, each)).doubt = d
	return unknown
}

func (d *doubt) unknown() cty.Value {
	return cty.DynamicVal.WithMarks(undecidedFor(d.what+" is not known", d.marks))
}

func bind(ctx *hcl.EvalContext, name string, parts memo) *hcl.EvalContext {
	ctx = ctx.NewChild()
	ctx.Variables = memo{name: cty.ObjectVal(parts)}
	return ctx
}

func (b *block) add(key string, ctx *hcl.EvalContext) *instance {
	i := &instance{block: b, address: b.name + key, ctx: ctx, values: memo{}}
	if b.Type == "module" {
		i.enter()
	}
	b.instances = append(b.instances, i)
	return i
}

// enter finds the code of a module's call.
func (i *instance) enter() {
	names := append(i.scope.calls(), i.Labels[0])
	if len(names) > maxModuleDepth {
		i.scope.exceed(i.TypeRange, "modules are nested more than %d deep; does one call itself?", maxModuleDepth)
	}
	if i.scope.err != nil {
		return
	}
	c, err := i.scope.library.module(i.scope.code, names, constant(i.Body, "source"))
	if i.scope.err = err; err == nil && c != nil {
		i.module = i.scope.newScope(c, i)
	}
}

// instanceKey spells a key as a plan does.
func instanceKey(key cty.Value) string {
	return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]"
}

func (i *instance) value() cty.Value { return cty.DynamicVal.Mark(exact{of: i}) }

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
	return i.values.get(name, func() cty.Value { return i.scope.weigh(i.scope.eval(attribute.Expr, i.ctx), attribute.SrcRange) })
}

// attribute returns what a reference to the instance's attribute gives.
func (i *instance) attribute(name string, at hcl.Range) cty.Value {
	switch {
	case i.module != nil:
		return i.module.output(name, at)
	case i.Type == "resource" && strings.HasSuffix(name, "_wo"):
		return cty.NullVal(cty.DynamicPseudoType)
	case i.Type != "module" && i.Body.Attributes[name] != nil && (name == "name" || name == "key_vault_id" || i.ignoring([]string{name}) == nil):
		// An argument that is null is the provider's to fill in.
		if value := i.argument(name); !value.IsNull() {
			return value
		}
	}
	return cty.DynamicVal.Mark(exact(source{of: i}.step(name, false)))
}

// doubtful returns the outermost doubt about whether the instance exists.
func (i *instance) doubtful() *doubt {
	var d *doubt
	for ; i != nil; i = i.scope.call {
		if i.doubt != nil {
			d = i.doubt
		}
	}
	return d
}
