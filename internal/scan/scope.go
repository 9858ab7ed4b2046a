package scan

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An evaluation is what all the modules of one configuration share.
type evaluation struct {
	*budget
	modules   *moduleLoader
	variables map[string]Variable
	// inCode says which variables have their values from the code, which a workspace may override.
	inCode    map[string]bool
	workspace cty.Value
}

// A scope is one instance of a module. It evaluates a name when it is first asked for, so two modules
// may use each other's outputs, as they may in Terraform.
type scope struct {
	*evaluation
	code *moduleCode
	// call is nil for the root module.
	call   *instance
	values valueMap
	blocks map[string]*block
	// callResults caches the function calls that use no iterator, and so are the same for every instance.
	callResults map[*hclsyntax.FunctionCallExpr]cty.Value
	// members caches the collections that contains searches, on the same terms.
	members map[hclsyntax.Expression]members
}

func (e *evaluation) newScope(c *moduleCode, call *instance) *scope {
	return &scope{
		evaluation: e, code: c, call: call, values: valueMap{}, blocks: map[string]*block{},
		callResults: map[*hclsyntax.FunctionCallExpr]cty.Value{}, members: map[hclsyntax.Expression]members{},
	}
}

// prefix starts every address in the module.
func (s *scope) prefix() string {
	if s.call == nil {
		return ""
	}
	return s.call.address + "."
}

// callPath returns the names of the module calls that lead from the root to this module.
func (s *scope) callPath() []string {
	if s.call == nil {
		return nil
	}
	return append(s.call.scope.callPath(), s.call.Labels[0])
}

// allBlocks yields the blocks of the module and of the modules in it, in the order of their names.
func (s *scope) allBlocks(yield func(*block) bool) { s.visitBlocks(yield) }

func (s *scope) visitBlocks(yield func(*block) bool) (goOn bool) {
	for _, name := range slices.Sorted(maps.Keys(s.code.blocks)) {
		if s.code.blocks[name].Type == "variable" {
			continue
		}
		if s.err != nil || !yield(s.block(name)) {
			return false
		}
		for _, i := range s.block(name).instances {
			if i.module != nil && !i.module.visitBlocks(yield) {
				return false
			}
		}
	}
	return true
}

// A valueMap holds values by name.
type valueMap map[string]cty.Value

var circular = ambiguousValue("it refers to itself", cty.DynamicVal)

// getOrCompute caches the result of work. If work asks for the same name in turn, it gets [circular].
func (m valueMap) getOrCompute(name string, work func() cty.Value) cty.Value {
	if _, ok := m[name]; !ok {
		m[name] = circular
		m[name] = work()
	}
	return m[name]
}

// reference evaluates a name such as var.x, and whatever follows it.
func (s *scope) reference(t hcl.Traversal, ctx *hcl.EvalContext) cty.Value {
	if v := boundTo(t.RootName(), ctx); v != cty.NilVal {
		return traverse(v, t[1:])
	}
	length := nameLength(t)
	if len(t) < length {
		return errorValue(t.SourceRange(), "Invalid reference")
	}
	return traverse(s.evalName(nameIn(t)), t[length:])
}

// nameLength returns how many steps of a reference make its name.
func nameLength(t hcl.Traversal) int {
	if slices.Contains([]string{"data", "ephemeral", "resource"}, t.RootName()) {
		return 3
	}
	return 2
}

// nameIn returns the name that a reference starts with, such as var.x or data.t.x.
func nameIn(t hcl.Traversal) string {
	return strings.TrimPrefix(addressOf(t[:min(len(t), nameLength(t))]), "resource.")
}

// boundTo returns what a for, a for_each or a count has bound a name to, or [cty.NilVal].
func boundTo(name string, ctx *hcl.EvalContext) cty.Value {
	for ; ctx != nil; ctx = ctx.Parent() {
		if v, ok := ctx.Variables[name]; ok {
			return v
		}
	}
	return cty.NilVal
}

func (s *scope) evalName(name string) cty.Value {
	switch kind, rest, _ := strings.Cut(name, "."); {
	case kind == "var" && s.code.variables[rest] != nil:
		return s.values.getOrCompute(name, func() cty.Value { return s.variable(rest) })
	case kind == "local" && s.code.locals[rest] != nil:
		return s.values.getOrCompute(name, func() cty.Value { return s.eval(s.code.locals[rest].Expr, nil) })
	case name == "terraform.workspace":
		return s.workspace
	case kind == "path", kind == "terraform":
		return cty.DynamicVal.Mark(notEvaluated(name))
	case s.code.blocks[name] != nil:
		return s.block(name).value
	}
	return cty.DynamicVal.Mark(ambiguous{why: name + " is not declared"})
}

func (s *scope) output(name string, at hcl.Range) cty.Value {
	block := s.code.outputs[name]
	if block == nil || block.Body.Attributes["value"] == nil {
		return errorValue(at, "Unsupported attribute")
	}
	return s.values.getOrCompute("output."+name, func() cty.Value {
		value := s.eval(block.Body.Attributes["value"].Expr, nil)
		if constantText(block.Body, "sensitive") == "true" {
			return value.Mark(sensitiveAt{placeOf(block.TypeRange)})
		}
		return value
	})
}
