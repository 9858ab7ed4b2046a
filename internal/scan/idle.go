package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An idle block has no instance with the code's values. Such a default is often only there for the
// workspace to replace.
type idle struct {
	*block
	// origin is all that its arguments refer to.
	origin
	at place
	// values names the variables that switch it off.
	values string
}

// noteIdle warns if the block has write-only arguments.
func (d *draft) noteIdle(b *block) {
	for _, meta := range []string{"count", "for_each"} {
		attribute := b.Body.Attributes[meta]
		if attribute == nil {
			continue
		}
		names := distinct(b.scope.assumed(derive(b.scope.eval(attribute.Expr, nil))))
		if len(names) == 0 {
			continue
		}
		i := idle{b, originOf(cty.TupleVal(b.referred(b.Body)), b.scope.variables), placeOf(attribute.SrcRange), "var." + strings.Join(names, ", var.")}
		if b.Type == "resource" || b.Type == "module" {
			d.idle = append(d.idle, i)
		}
		if b.scope.library.hasWriteOnly(b.scope.code, b.Block, b.scope.calls(), map[*code]bool{}) {
			d.findings.add(*i.fault(), b.name)
		}
	}
}

func (i idle) fault() *fault {
	return &fault{
		i.at, NoInstances, "it would take a secret, but has no instance with the code's values for " + i.values,
		"give the workspace's values with --var or --var-file, even if they are the same",
	}
}

// checkIdle withholds each producer whose new value the block would miss, if the workspace has it.
func (d *draft) checkIdle(i idle, producers []*link) {
	missed := &link{site: &site{of: &instance{block: i.block, address: i.name}}}
	for _, l := range producers {
		if shared, found := d.sharedWith(i.origin, l); found {
			d.reject(missed, i.fault())
			d.tie(missed, l, shared)
		}
	}
}

// referred returns what each reference gives, since without an instance no argument has a value.
func (b *block) referred(body *hclsyntax.Body) (values []cty.Value) {
	for name, attribute := range body.Attributes {
		if !slices.Contains(metaArguments, name) || body != b.Body {
			for _, t := range attribute.Expr.Variables() {
				values = append(values, b.scope.reference(t, nil))
			}
		}
	}
	for _, inner := range body.Blocks {
		if !slices.Contains(metaArguments, inner.Type) {
			values = append(values, b.referred(inner.Body)...)
		}
	}
	return values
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
