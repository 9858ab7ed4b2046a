package scan

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
)

// This file answers which resources a run plans along with the one that it targets. Terraform decides that from references
// alone, before it knows any value or instance. So one instance of a module stands for all.

// maxEdges bounds the searches of one reading together. What lies beyond is left out.
const maxEdges = 1_000_000

// A node is a block or an argument that Terraform evaluates as a whole. Only one of the two is set.
type node struct {
	scope    *scope
	block    *hclsyntax.Block
	argument *hclsyntax.Attribute
}

// A graph caches what each node needs directly.
type graph map[node][]node

// dependenciesOf returns the managed resources that each of some resources depends on, the nearest first.
func dependenciesOf(resources map[plan.Pattern]node) map[plan.Pattern][]plan.Pattern {
	g, all := graph{}, map[plan.Pattern][]plan.Pattern{}
	for name, start := range resources {
		if found := code.FewDependencies(g.search(start, maxEdges/len(resources)), len(resources)); len(found) > 0 {
			all[name] = found
		}
	}
	return all
}

// search yields the managed resources that a node needs, breadth first. It follows at most so many edges.
func (g graph) search(start node, edges int) iter.Seq[plan.Pattern] {
	return func(yield func(plan.Pattern) bool) {
		seen := map[node]bool{start: true}
		for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
			for _, n := range g.needs(queue[0]) {
				if edges--; edges < 0 {
					return
				}
				if seen[n] {
					continue
				}
				seen[n], queue = true, append(queue, n)
				if n.block != nil && n.block.Type == "resource" && !yield(n.pattern()) {
					return
				}
			}
		}
	}
}

// pattern returns a resource's address without any instance key.
func (n node) pattern() plan.Pattern {
	var modules strings.Builder
	for _, name := range n.scope.callPath() {
		modules.WriteString("module." + name + ".")
	}
	return plan.Pattern(modules.String() + strings.Join(n.block.Labels, "."))
}

func (g graph) needs(n node) []node {
	nodes, cached := g[n]
	if cached {
		return nodes
	}
	s := n.scope
	switch {
	case n.argument != nil:
		nodes = s.nodesOf(referencesOf(n.argument))
	case n.block.Type == "module":
		nodes = s.inside(n.block).contents()
	case n.block.Type == "output", n.block.Type == "provider":
		nodes = s.nodesOf(referencesIn(n.block.Body))
	default:
		nodes = append(s.nodesOf(referencesIn(n.block.Body)), s.provider(providerOf(n.block))...)
	}
	for call := s.call; call != nil; call = call.scope.call {
		nodes = append(nodes, call.arguments("count", "for_each", "depends_on")...)
	}
	g[n] = nodes
	return nodes
}

// nodesOf returns what some references name, in a fixed order.
func (s *scope) nodesOf(references []hcl.Traversal) (nodes []node) {
	slices.SortFunc(references, func(a, b hcl.Traversal) int { return slices.Compare(stepsOf(a), stepsOf(b)) })
	for _, t := range references {
		name := nameIn(t)
		switch kind, rest, _ := strings.Cut(name, "."); {
		case kind == "var":
			nodes = append(nodes, s.call.arguments(rest)...)
		case kind == "local" && s.code.locals[rest] != nil:
			nodes = append(nodes, node{scope: s, argument: s.code.locals[rest]})
		case s.code.blocks[name] == nil:
		case kind == "module" && outputIn(t) != "":
			if inner := s.inside(s.code.blocks[name]); inner != nil && inner.code.outputs[outputIn(t)] != nil {
				nodes = append(nodes, node{scope: inner, block: inner.code.outputs[outputIn(t)]})
			}
		default:
			nodes = append(nodes, node{scope: s, block: s.code.blocks[name]})
		}
	}
	return nodes
}

// outputIn returns the output that a reference to a module names, or "" if it takes the whole module.
func outputIn(t hcl.Traversal) string {
	for _, step := range t[2:] {
		if output, ok := step.(hcl.TraverseAttr); ok {
			return output.Name
		}
	}
	return ""
}

// arguments returns those that a module's call sets. The call is nil for the root module.
func (i *instance) arguments(names ...string) (nodes []node) {
	for _, name := range names {
		if i != nil && i.Body.Attributes[name] != nil {
			nodes = append(nodes, node{scope: i.scope, argument: i.Body.Attributes[name]})
		}
	}
	return nodes
}

// inside returns the first instance of a module, or nil if it has none or is not read.
func (s *scope) inside(call *hclsyntax.Block) *scope {
	if b := s.blocks["module."+call.Labels[0]]; b != nil && len(b.instances) > 0 {
		return b.instances[0].module
	}
	return nil
}

// contents returns what Terraform waits for when something refers to a whole module, which may be nil.
func (s *scope) contents() (nodes []node) {
	if s == nil {
		return nil
	}
	for _, blocks := range []map[string]*hclsyntax.Block{s.code.blocks, s.code.outputs} {
		for _, name := range slices.Sorted(maps.Keys(blocks)) {
			if blocks[name].Type != "variable" {
				nodes = append(nodes, node{scope: s, block: blocks[name]})
			}
		}
	}
	return nodes
}

// provider returns the block that configures a provider for the module, if there is one.
func (s *scope) provider(name string) []node {
	var passed *hclsyntax.Attribute
	if s.call != nil {
		passed = s.call.Body.Attributes["providers"]
	}
	if passed != nil {
		pairs, _ := hcl.ExprMap(passed.Expr)
		for _, pair := range pairs {
			if providerName(pair.Key) == name {
				return s.call.scope.provider(providerName(pair.Value))
			}
		}
	}
	switch {
	case s.code.providers[name] != nil:
		return []node{{scope: s, block: s.code.providers[name]}}
	case s.call != nil && passed == nil:
		return s.call.scope.provider(name)
	}
	return nil
}

// providerOf returns the provider that a block names, or else the one that its type implies.
func providerOf(b *hclsyntax.Block) string {
	if named := b.Body.Attributes["provider"]; named != nil {
		return providerName(named.Expr)
	}
	implied, _, _ := strings.Cut(b.Labels[0], "_")
	return implied
}

// providerName reads a name such as azurerm.hub. In a .tf.json file it is a string.
func providerName(expr hcl.Expression) string {
	if t, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() {
		return addressOf(t)
	}
	return literalText(expr)
}
