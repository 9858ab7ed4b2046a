package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An idle block has no instance with the code's values. Such a default is often only there for the
// workspace to replace.
type idle struct {
	*block
	fault fault
}

// noteIdle warns if the block has write-only arguments.
func (d *draft) noteIdle(b *block) {
	attribute := cmp.Or(b.Body.Attributes["count"], b.Body.Attributes["for_each"])
	if attribute == nil || b.Type != "resource" && b.Type != "module" {
		return
	}
	names := distinct(b.scope.assumed(b.basis))
	if len(names) == 0 {
		return
	}
	f := fault{
		placeOf(attribute.SrcRange), NoInstances, "it may take a secret, but has no instance with the code's values for var." + strings.Join(names, ", var."),
		"give the workspace's values with --var or --var-file, even if they are the same",
	}
	d.idle = append(d.idle, idle{b, f})
	if b.scope.library.hasWriteOnly(b.scope.code, b.Block, b.scope.calls(), map[*code]bool{}) {
		d.findings.add(f, b.name)
	}
}

// checkIdle withholds each producer whose new value the block would miss, if the workspace has it.
func (d *draft) checkIdle(i idle, producers []*link) {
	if len(producers) == 0 {
		return
	}
	for _, use := range i.uses() {
		for _, l := range producers {
			if shared, found := d.sharedWith(use.origin, l); found && use.counter != l.counter {
				d.reject(use, &i.fault)
				d.tie(use, l, shared)
			}
		}
	}
}

// uses returns the arguments in which a first instance would take a secret.
func (i idle) uses() (uses []*link) {
	each := undecidable("it has no instance", cty.DynamicVal)
	ctx := bind(bind(nil, "count", memo{"index": cty.Zero}), "each", memo{"key": each, "value": each})
	s := surveyOf(&instance{block: i.block, address: i.name, ctx: ctx, values: memo{}})
	for _, site := range s.sites {
		uses = append(uses, newLink(site))
	}
	for _, f := range s.others {
		if stray, is := strayOf(effect{s.of, f}); is {
			uses = append(uses, stray.link())
		}
	}
	return uses
}

// hasWriteOnly goes by the names of the arguments of a resource, or of any inside a module.
func (l *library) hasWriteOnly(in *code, block *hclsyntax.Block, calls []string, seen map[*code]bool) bool {
	switch block.Type {
	case "resource":
		return namesVersion(block)
	case "module":
		calls = append(slices.Clip(calls), block.Labels[0])
		// Code that cannot be read is of no concern while nothing uses it.
		inner, err := l.module(in, calls, constant(block.Body, "source"))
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

func namesVersion(block *hclsyntax.Block) bool {
	for name := range block.Body.Attributes {
		if _, isVersion := valueName(name); isVersion || name == azapiVersions {
			return true
		}
	}
	return slices.ContainsFunc(block.Body.Blocks, namesVersion)
}
