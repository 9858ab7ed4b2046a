package migrate

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/lists"
)

// A trace is the way that secrets take from their data sources into one argument.
type trace struct {
	sources []*block
	// carriers are the locals, and the modules' variables and outputs, that hold a secret on its way.
	carriers []carrier
	// references are those to the sources and the carriers.
	references []*reference
	// waiters are the depends_on of the sources, and of the calls of the modules that hold them.
	waiters []*argument

	// choice is an expression that gives a secret under some conditions, and something else under others.
	choice hclsyntax.Expression
	// mixed is set if the value holds more than the secrets.
	mixed bool
	// generator is a random_password resource, and sensitiveVariable a sensitive root variable, that also goes into the value.
	generator, sensitiveVariable *block

	// followed says whether each expression gives a secret.
	followed map[scopedExpression]bool
}

// A carrier is the part of a local, or the whole variable or output, that would become ephemeral.
type carrier struct {
	*block
	keys
}

type scopedExpression struct {
	*scope
	expr hclsyntax.Expression
}

func traceOf(s *scope, expr hclsyntax.Expression) *trace {
	t := &trace{followed: map[scopedExpression]bool{}}
	t.follow(s, expr)
	t.followed = nil
	return t
}

// follow reports whether a secret goes into an expression. Each is followed once, which also ends a circle.
func (t *trace) follow(s *scope, expr hclsyntax.Expression) bool {
	key := scopedExpression{s, expr}
	if _, ok := t.followed[key]; !ok {
		t.followed[key] = false
		if r := s.references[expr]; r != nil {
			t.followed[key] = t.followReference(s, r)
		} else {
			t.followed[key] = t.followOperands(s, expr)
		}
	}
	return t.followed[key]
}

func (t *trace) followOperands(s *scope, expr hclsyntax.Expression) bool {
	givesSecret := func(operand hclsyntax.Expression) bool { return operand != nil && t.follow(s, operand) }
	if len(lists.Keep(s.operands[expr], givesSecret)) == 0 {
		return false
	}
	if !lists.All(alternativesOf(expr), givesSecret) {
		t.choice = cmp.Or(t.choice, expr)
	}
	t.mixed = t.mixed || !lists.All(ingredientsOf(expr), givesSecret)
	return true
}

// alternativesOf returns the operands of which an expression gives only one. nil stands for null.
func alternativesOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return []hclsyntax.Expression{e.TrueResult, e.FalseResult}
	case *hclsyntax.FunctionCallExpr:
		switch {
		case e.Name == "try", e.Name == "coalesce", e.Name == "coalescelist":
			return e.Args
		case e.Name == "lookup" && len(e.Args) == 3:
			return []hclsyntax.Expression{e.Args[0], e.Args[2]}
		case e.Name == "one":
			return []hclsyntax.Expression{nil}
		}
	}
	return nil
}

// ingredientsOf returns the operands that a text or a map is put together from.
func ingredientsOf(expr hclsyntax.Expression) (operands []hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return e.Parts
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			operands = append(operands, item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"format", "join", "merge", "templatefile"}, e.Name) {
			return e.Args
		}
	}
	return operands
}

func (t *trace) followReference(s *scope, r *reference) (givesSecret bool) {
	b := s.declared[r.name]
	if b == nil {
		return false
	}
	switch b.Type {
	case "data":
		if givesSecret = secretSources[b.resourceType()].canGive(r.attributes(b)); givesSecret && !slices.Contains(t.sources, b) {
			t.addSource(s, b)
		}
	case "locals":
		givesSecret = t.followLocal(s, b, r)
	case "variable":
		givesSecret = t.followVariable(s, b)
	case "module":
		givesSecret = s.inner[b] != nil && t.followOutputs(s.inner[b], r.attributes(b))
	case "resource":
		if b.resourceType() == "random_password" {
			t.generator = cmp.Or(t.generator, b)
		}
	}
	if givesSecret {
		t.references = append(t.references, r)
	}
	return givesSecret
}

func (t *trace) addSource(s *scope, source *block) {
	t.sources = append(t.sources, source)
	for b := source; b != nil; b, s = s.call, s.parent {
		if waits := b.argument("depends_on"); waits != nil {
			t.waiters = append(t.waiters, waits)
		}
	}
}

// followLocal follows only the parts that the reference takes, since one secret in an object leaves its other entries plain.
func (t *trace) followLocal(s *scope, local *block, r *reference) (givesSecret bool) {
	for _, wanted := range r.selected {
		parts := partsAt(local.arguments[0].Expr, wanted)
		secret := lists.Keep(parts, func(p part) bool { return t.carries(carrier{local, p.keys}, s, p.expr) })
		if len(secret) > 0 && len(secret) < len(parts) {
			t.choice = cmp.Or[hclsyntax.Expression](t.choice, r.ScopeTraversalExpr)
		}
		givesSecret = givesSecret || len(secret) > 0
	}
	return givesSecret
}

func (t *trace) followVariable(s *scope, variable *block) bool {
	if s.call == nil && variable.text("sensitive") == "true" {
		t.sensitiveVariable = cmp.Or(t.sensitiveVariable, variable)
	}
	input := s.input(variable)
	return input != nil && t.carries(carrier{block: variable}, s.parent, input.Expr)
}

func (t *trace) followOutputs(inner *scope, names []string) (givesSecret bool) {
	for _, name := range names {
		if output := inner.declared["output."+name]; output != nil && output.argument("value") != nil {
			givesSecret = t.carries(carrier{block: output}, inner, output.argument("value").Expr) || givesSecret
		}
	}
	return givesSecret
}

// carries follows the expression that gives a carrier its value.
func (t *trace) carries(c carrier, s *scope, expr hclsyntax.Expression) bool {
	_, seen := t.followed[scopedExpression{s, expr}]
	givesSecret := t.follow(s, expr)
	if givesSecret && !seen {
		t.carriers = append(t.carriers, c)
	}
	return givesSecret
}
