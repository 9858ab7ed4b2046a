package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/scan"
)

// docs/reference/migrating.md states these limits, so change it with them.
const (
	maxModuleDepth = 32
	maxScopes      = 20_000
)

// A scope is a module as one chain of calls reaches it from one root. It stands for all of those calls' instances.
type scope struct {
	*module
	root *rootModule
	// parent and call are nil for the root module.
	parent *scope
	call   *block
	// inner has the scope of each call of a local module.
	inner map[*block]*scope
}

// A rootModule is a folder that Terraform runs in.
type rootModule struct {
	scan.Root
	// scopes has each parent before its children.
	scopes []*scope
}

// modules are keyed by the real paths of their folders, so that the roots share the code that they have in common.
type modules map[string]*module

// load reads the root module in a folder, and the local modules that it calls.
func (all modules) load(files scan.Root, dir string) (*rootModule, error) {
	root := &rootModule{Root: files}
	return root, all.enter(&scope{root: root}, dir, 0)
}

func (all modules) enter(s *scope, dir string, depth int) (err error) {
	if depth > maxModuleDepth || len(s.root.scopes) == maxScopes {
		return fmt.Errorf("%s: the code has more than %d calls of modules, or nests them more than %d deep; check whether a module calls itself", dir, maxScopes, maxModuleDepth)
	}
	realPath := s.root.RealPath(dir)
	if all[realPath] == nil {
		m, err := readModule(s.root.Root, dir)
		if err != nil {
			return err
		}
		all[realPath] = m
	}
	s.module, s.inner, s.root.scopes = all[realPath], map[*block]*scope{}, append(s.root.scopes, s)
	for _, call := range s.blocks {
		source, isLocal := localSource(call.text("source"))
		if call.Type != "module" || !isLocal {
			continue
		}
		inner := &scope{root: s.root, parent: s, call: call}
		switch err := all.enter(inner, path.Join(dir, source), depth+1); {
		case err == nil:
			s.inner[call] = inner
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}

// localSource returns a module's source with forward slashes, and whether it is a folder of the user's. What lies in .terraform
// is a download, which the next init would replace.
func localSource(source string) (_ string, isLocal bool) {
	source = strings.ReplaceAll(source, `\`, "/")
	steps := strings.Split(source, "/")
	return source, len(steps) > 1 && (steps[0] == "." || steps[0] == "..") && !slices.Contains(steps, ".terraform")
}

// address returns a block's address, without instance keys.
func (s *scope) address(b *block) string {
	if s.parent == nil {
		return b.name
	}
	return s.parent.address(s.call) + "." + b.name
}

// input returns what the module's call gives one of its variables, or nil.
func (s *scope) input(variable *block) *argument {
	if s.call == nil {
		return nil
	}
	return s.call.argument(variable.label())
}

// output returns nil if the module has none of that name, or is not local and so has no scope.
func (s *scope) output(name string) *block {
	if s == nil {
		return nil
	}
	return s.declared["output."+name]
}

// A constant is a literal that an expression passes on unchanged.
type constant struct {
	// text is empty if the expression is anything else.
	text string
	// byCaller is set if it comes through a variable, for which another caller may have another value.
	byCaller bool
	// references are those that it passes, to locals and to variables.
	references []*reference
}

// constant follows locals and modules' variables to a literal.
func (s *scope) constant(expr hclsyntax.Expression) constant {
	var found constant
	// The limit ends a circle of locals.
	for range maxScopes {
		r := s.references[unwrapped(expr)]
		if r == nil {
			found.text = literalText(expr)
			break
		}
		found.references = append(found.references, r)
		variable, local := s.bareVariable(expr), s.declared[r.name]
		switch {
		case variable != nil && s.input(variable) != nil:
			found.byCaller, expr, s = true, s.input(variable).Expr, s.parent
		case variable != nil && s.call != nil:
			return constant{variable.text("default"), true, found.references}
		case local != nil && local.Type == "locals":
			parts := partsAt(local.arguments[0].Expr, r.selected[0])
			if len(parts) != 1 || !slices.Equal(parts[0].keys, r.selected[0]) {
				return constant{}
			}
			expr = parts[0].expr
		default:
			return constant{}
		}
	}
	return found
}
