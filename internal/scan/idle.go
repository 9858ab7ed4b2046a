package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// checkIdle warns of a block with write-only arguments that has no instance with the code's values.
// Such a default is often only there for the workspace to replace.
func (d *draft) checkIdle(b *block) {
	for _, meta := range []string{"count", "for_each"} {
		attribute := b.Body.Attributes[meta]
		if attribute == nil {
			continue
		}
		names := distinct(b.scope.assumed(derive(b.scope.eval(attribute.Expr, nil))))
		if len(names) > 0 && b.scope.library.hasWriteOnly(b.scope.code, b.Block, b.scope.calls(), map[*code]bool{}) {
			d.findings.add(fault{
				placeOf(attribute.SrcRange), NoInstances,
				"it has write-only arguments, but no instance with the code's values for var." + strings.Join(names, ", var."),
				"if the workspace has other values, give them with --var or --var-file",
			}, b.name)
		}
	}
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
