package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
)

// An emptyBlock is a resource or module whose count or for_each gives no instance with the code's values. The
// workspace often sets other values, so the block may exist there.
type emptyBlock struct {
	*block
	fault fault
}

// noteEmptyBlock records a block that root variables leave empty, and warns if it has write-only arguments.
func (a *analysis) noteEmptyBlock(b *block) {
	attribute := cmp.Or(b.Body.Attributes["count"], b.Body.Attributes["for_each"])
	if attribute == nil || !slices.Contains([]string{"resource", "module"}, b.Type) {
		return
	}
	names := distinct(b.scope.assumedVariables(b.countMarks))
	if len(names) == 0 {
		return
	}
	f := fault{
		placeOf(attribute.SrcRange), NoInstances, "this block may use a secret, but it has no instances with the code's values for var." + strings.Join(names, ", var."),
		"pass the workspace's values with --var or --var-file, even if they are the same as the code's",
	}
	a.emptyBlocks = append(a.emptyBlocks, emptyBlock{b, f})
	if b.scope.modules.hasWriteOnly(b.scope.code, b.Block, b.scope.callPath(), map[*moduleCode]bool{}) {
		a.findings.add(f, b.name)
	}
}

// checkEmptyBlock withholds the binding of each producer whose new value the block takes under another counter. If the
// workspace has the block, a renewal would leave it with the old value.
func (a *analysis) checkEmptyBlock(b emptyBlock, producers []*use) {
	if len(producers) == 0 {
		return
	}
	for _, use := range b.uses() {
		for _, u := range producers {
			if shared, found := a.sharedWith(use.origin, u); found && use.counter != u.counter {
				a.reject(use, &b.fault)
				a.tie(use, u, shared)
			}
		}
	}
}

// uses returns the uses that the block would have if it had one instance.
func (b emptyBlock) uses() []*use {
	each := ambiguousValue("it has no instance", cty.DynamicVal)
	ctx := bind(bind(nil, "count", valueMap{"index": cty.Zero}), "each", valueMap{"key": each, "value": each})
	finder := findUses(&instance{block: b.block, address: b.name, ctx: ctx, values: valueMap{}})
	return append(finder.uses, finder.unpairedUses()...)
}

// hasWriteOnly reports whether a resource, or any resource inside a module, sets a version attribute. It looks only at
// the names of arguments, since there is no instance to evaluate.
func (l *moduleLoader) hasWriteOnly(in *moduleCode, block *hclsyntax.Block, calls []string, seen map[*moduleCode]bool) bool {
	switch block.Type {
	case "resource":
		return setsVersionAttribute(block)
	case "module":
		calls = append(slices.Clip(calls), block.Labels[0])
		// A module that has no instance may be unreadable without failing the scan.
		inner, err := l.module(in, calls, code.ModuleCall{Source: constantText(block.Body, "source")})
		if err != nil || inner == nil || seen[inner] {
			return false
		}
		seen[inner] = true
		for _, b := range inner.blocks {
			if l.hasWriteOnly(inner, b, calls, seen) {
				return true
			}
		}
	}
	return false
}

func setsVersionAttribute(block *hclsyntax.Block) bool {
	for name := range block.Body.Attributes {
		if _, isVersion := valueName(name); isVersion || name == azapiVersions {
			return true
		}
	}
	return slices.ContainsFunc(block.Body.Blocks, setsVersionAttribute)
}

// unpairedUses returns the other arguments that get an ephemeral value. Terraform allows such a value
// only in a write-only argument, so these are write-only arguments whose version attribute was not found.
func (finder *useFinder) unpairedUses() (uses []*use) {
	for _, f := range finder.others {
		o := originOf(f.Value, finder.of.scope.variables)
		o.reads = lists.Keep(o.reads, func(read *instance) bool { return read.Type == "ephemeral" })
		if len(o.generators)+len(o.ephemeralVariables)+len(o.reads) > 0 {
			uses = append(uses, &use{of: finder.of, value: f, origin: o})
		}
	}
	return uses
}

// checkUnpaired withholds the binding of each producer whose new value the argument takes, since a
// renewal might not send it there.
func (a *analysis) checkUnpaired(missed *use, producers []*use) {
	for _, u := range producers {
		if shared, found := a.sharedWith(missed.origin, u); found {
			a.reject(missed, &fault{
				missed.value.at, ValueNotFollowed,
				fmt.Sprintf("%s also gets %s, but has no *_wo_version argument that wobump knows, so it may keep the old value after a renewal", missed.value.name(), shared),
				"set the argument that makes Terraform resend it from the secret's counter, then write the binding by hand and name that argument in its attribute setting; or give the resource a separate value",
			})
			a.tie(missed, u, shared)
		}
	}
}

// sharedWith reports whether a value comes from a producer's new value or from its secret, and names which.
func (a *analysis) sharedWith(o origin, producer *use) (what string, found bool) {
	for _, valueSource := range producer.newValueSources() {
		overlaps := func(supplied string) bool {
			return isPrefixOf(supplied, valueSource) || isPrefixOf(valueSource, supplied)
		}
		if slices.Contains(o.generators, valueSource) || slices.ContainsFunc(o.ephemeralVariables, overlaps) {
			return "the value of " + valueSource, true
		}
	}
	isWritten := func(read *instance) bool { return a.secretOf(read).id == producer.written }
	return "the secret " + string(producer.written), producer.written != "" && slices.ContainsFunc(o.reads, isWritten)
}

// isPrefixOf reports whether the reference part is the same as whole, or lies inside it.
func isPrefixOf(whole, part string) bool {
	rest, ok := strings.CutPrefix(part, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
