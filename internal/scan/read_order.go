package scan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
)

// This file answers whether a read gets a secret's newest version.

// pinned says whether a read asks for a fixed version of its secret, and so would never get a new one.
func (r *secretResolver) pinned(read *instance) code.Answer {
	version := read.argument("version")
	switch from, _ := sourceOf(version); {
	case isBlank(version):
		return code.No
	case version.IsKnown():
		return code.Yes
	case r.isVersionOf(from, read) && len(copiers(read)) == 0 && (from.of.Type == "resource" || isBlank(from.of.argument("version"))):
		// It comes from a block that writes the same secret, or reads its newest version.
		return code.No
	}
	return code.Maybe
}

// placeOfRead returns the place of a read's version if that may pin it, since a message then points there.
func (r *secretResolver) placeOfRead(read *instance) code.Place {
	if r.pinned(read) != code.No {
		return read.placeOf("version").stored()
	}
	return placeOf(read.TypeRange).stored()
}

// isVersionOf reports whether a source is the version of a block that has the same secret as a read.
func (r *secretResolver) isVersionOf(from source, read *instance) bool {
	return from.of != nil && from.of.namesSecret() && from.path == separator+"version" && r.secretOf(from.of).id == r.secretOf(read).id
}

// copiers returns the resources through which a read's version passes. The provider plans a secret's version as
// unchanged, so such a resource keeps the old one while the secret is written.
func copiers(read *instance) (blocks []*block) {
	for _, after := range marksOf[evaluatedAfter](read.argument("version").Marks()) {
		if after.block.Type == "resource" && !after.block.namesSecret() {
			blocks = append(blocks, after.block)
		}
	}
	return blocks
}

// early says whether a read may get the old value in a run that writes its secret.
func (r *secretResolver) early(read *instance, writers []*instance) code.Answer {
	if len(writers) == 0 {
		return code.No
	}
	writer, version := writers[0], read.argument("version")
	from, _ := sourceOf(version)
	switch waits := read.waitsFor(writer); {
	case len(writers) > 1:
		return code.Maybe
	case r.takesCopiedVersion(read), !waits && !read.mayWaitFor(writer):
		return code.Yes
	case !waits, !isBlank(version) && from.of != writer:
		return code.Maybe
	case read.Type == "data" && !read.names(writer):
		// Terraform puts off a data source until the apply only for a resource that it names itself.
		return code.Maybe
	}
	return code.No
}

// takesCopiedVersion reports whether a read's version comes from a terraform_data that only copies the secret's version.
func (r *secretResolver) takesCopiedVersion(read *instance) bool {
	return slices.ContainsFunc(copiers(read), func(b *block) bool {
		if b.resourceType() != "terraform_data" || len(b.Body.Attributes) != 1 || len(b.Body.Blocks) > 0 {
			return false
		}
		copied, _ := sourceOf(b.instances[0].argument("input"))
		taken, _ := sourceOf(read.argument("version"))
		return r.isVersionOf(copied, read) && copied.of.Type == "resource" && (taken == copied || taken.is("terraform_data", "output"))
	})
}

// waitsFor reports whether Terraform is certain to evaluate the instance only after it has applied the writer.
func (i *instance) waitsFor(writer *instance) bool {
	for _, name := range []string{"name", "key_vault_id", "version"} {
		if derivedMarks(i.argument(name)).Has(evaluatedAfter{writer.block}) {
			return true
		}
	}
	for ; i != nil; i = i.scope.call {
		for _, t := range references(i.Body.Attributes["depends_on"]) {
			if i.scope.covers(t, writer) || derivedMarks(i.scope.reference(t, nil)).Has(evaluatedAfter{writer.block}) {
				return true
			}
		}
	}
	return false
}

// covers reports whether a reference names an instance, or a module around it.
func (s *scope) covers(t hcl.Traversal, i *instance) bool {
	return plan.Pattern(s.prefix() + addressOf(t)).CoversAny([]string{i.address})
}

// names reports whether the instance refers to the writer directly, or it or a module around it has it in depends_on.
func (i *instance) names(writer *instance) bool {
	if slices.ContainsFunc(referencesIn(i.Body), func(t hcl.Traversal) bool { return i.scope.prefix()+nameIn(t) == writer.name }) {
		return true
	}
	for ; i != nil; i = i.scope.call {
		if slices.ContainsFunc(references(i.Body.Attributes["depends_on"]), func(t hcl.Traversal) bool { return i.scope.covers(t, writer) }) {
			return true
		}
	}
	return false
}

// mayWaitFor reports whether any chain of references leads from the instance to the writer, whatever their values are.
func (i *instance) mayWaitFor(writer *instance) bool {
	search := dependencySearch{writer: writer, seen: map[string]bool{}}
	if search.reaches(i.scope, referencesIn(i.Body)) {
		return true
	}
	for call := i.scope.call; call != nil; call = call.scope.call {
		for _, name := range []string{"count", "for_each", "depends_on"} {
			if search.reaches(call.scope, referencesOf(call.Body.Attributes[name])) {
				return true
			}
		}
	}
	return false
}

type dependencySearch struct {
	writer *instance
	seen   map[string]bool
}

func (d dependencySearch) reaches(s *scope, references []hcl.Traversal) bool {
	return slices.ContainsFunc(references, func(t hcl.Traversal) bool {
		name := nameIn(t)
		address := s.prefix() + name
		if d.seen[address] {
			return false
		}
		d.seen[address] = true
		switch kind, rest, _ := strings.Cut(name, "."); {
		case isPrefixOf(address, d.writer.address):
			return true
		case kind == "var":
			return s.call != nil && d.reaches(s.call.scope, referencesOf(s.call.Body.Attributes[rest]))
		case kind == "local":
			return d.reaches(s, referencesOf(s.code.locals[rest]))
		}
		// Whatever lies in a module depends on the outside only through the module's arguments.
		return s.code.blocks[name] != nil && d.reaches(s, referencesIn(s.code.blocks[name].Body))
	})
}

func referencesOf(attribute *hclsyntax.Attribute) []hcl.Traversal {
	if attribute == nil {
		return nil
	}
	if attribute.Name == "depends_on" {
		return references(attribute)
	}
	return attribute.Expr.Variables()
}

func referencesIn(body *hclsyntax.Body) (found []hcl.Traversal) {
	for _, attribute := range body.Attributes {
		found = append(found, referencesOf(attribute)...)
	}
	for _, block := range body.Blocks {
		found = append(found, referencesIn(block.Body)...)
	}
	return found
}
