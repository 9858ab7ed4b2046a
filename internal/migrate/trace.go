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

	// choice is an expression that gives a secret under some conditions, and may give something else under others.
	choice hclsyntax.Expression
	// mixed is set if the value holds more than the secrets.
	mixed bool
	// generator is a random_password resource, and sensitiveVariable a sensitive root variable, that also goes into the value.
	generator, sensitiveVariable *block

	// followed says whether each expression gives a secret.
	followed map[step]bool
}

// A carrier is the part of a local, or the whole variable or output, that would become ephemeral.
type carrier struct {
	*block
	keys
}

// A step is an expression on the way from an argument back to its secrets.
type step struct {
	*scope
	expr hclsyntax.Expression
	// picked is set if the argument gets only a part of the value. Each part must then be a secret, or another could be picked.
	picked bool
}

func traceOf(s *scope, expr hclsyntax.Expression) *trace {
	t := &trace{followed: map[step]bool{}}
	t.follow(step{s, expr, false})
	t.followed = nil
	return t
}

// follow reports whether a secret goes into an expression. Each is followed once, which also ends a circle.
func (t *trace) follow(at step) bool {
	if _, ok := t.followed[at]; !ok {
		t.followed[at] = false
		switch r, loop := at.references[at.expr], at.loopOf(at.expr); {
		case loop != nil:
			t.followed[at] = t.follow(step{at.scope, loop.CollExpr, at.picked || nameIn(loop.CollExpr) == nil})
		case r != nil:
			t.followed[at] = t.followReference(at, r)
		default:
			t.followed[at] = t.followOperands(at)
		}
	}
	return t.followed[at]
}

func (t *trace) followOperands(at step) bool {
	values, keepsAll := at.valuesOf(at.expr)
	picked := at.picked || !keepsAll
	givesSecret := func(operand hclsyntax.Expression) bool {
		return operand != nil && t.follow(step{at.scope, operand, picked})
	}
	if len(lists.Keep(at.operands[at.expr], givesSecret)) == 0 {
		return false
	}
	switch secrets := len(lists.Keep(values, givesSecret)); {
	case secrets == len(values):
	case picked || secrets == 0:
		t.choice = cmp.Or(t.choice, at.expr)
	default:
		t.mixed = true
	}
	return true
}

func (t *trace) followReference(at step, r *reference) bool {
	givesSecret, givesOther := t.followTarget(at, r)
	if !givesSecret {
		return false
	}
	t.references = append(t.references, r)
	if givesOther {
		t.choice = cmp.Or[hclsyntax.Expression](t.choice, r.ScopeTraversalExpr)
	}
	return true
}

// followTarget follows the block that a reference names. Both results can be true, since a loop may take several parts of each element.
func (t *trace) followTarget(at step, r *reference) (givesSecret, givesOther bool) {
	s, b := at.scope, at.declared[r.name]
	if b == nil {
		return false, false
	}
	followParts := func(holder *block, in *scope, value *argument, wanted keys) {
		if value != nil {
			secret, other := t.followParts(holder, step{in, value.Expr, at.picked}, wanted)
			givesSecret, givesOther = givesSecret || secret, givesOther || other || !secret
		}
	}
	switch b.Type {
	case "data":
		if givesSecret = secretSources[b.resourceType()].canGive(r.attributes(b)); givesSecret && !slices.Contains(t.sources, b) {
			t.addSource(s, b)
		}
	case "locals":
		for _, wanted := range r.selected {
			followParts(b, s, b.arguments[0], wanted)
		}
	case "variable":
		if s.call == nil && b.text("sensitive") == "true" {
			t.sensitiveVariable = cmp.Or(t.sensitiveVariable, b)
		}
		for _, wanted := range r.selected {
			followParts(b, s.parent, s.input(b), wanted)
		}
	case "module":
		for _, wanted := range r.selectedOfInstance(b) {
			if output := s.inner[b].output(wanted[0]); output != nil {
				followParts(output, s.inner[b], output.argument("value"), wanted[1:])
			}
		}
	case "resource":
		if b.resourceType() == "random_password" {
			t.generator = cmp.Or(t.generator, b)
		}
	}
	return givesSecret, givesOther
}

func (t *trace) addSource(s *scope, source *block) {
	t.sources = append(t.sources, source)
	for b := source; b != nil; b, s = s.call, s.parent {
		if waits := b.argument("depends_on"); waits != nil {
			t.waiters = append(t.waiters, waits)
		}
	}
}

// followParts follows only what a reference takes of a local, a variable or an output, since one secret in an object leaves its
// other entries plain.
func (t *trace) followParts(holder *block, value step, wanted keys) (givesSecret, givesOther bool) {
	for _, p := range partsAt(value.expr, wanted) {
		at := step{value.scope, p.expr, value.picked || len(p.keys) < len(wanted)}
		_, seen := t.followed[at]
		isSecret := t.follow(at)
		givesSecret, givesOther = givesSecret || isSecret, givesOther || !isSecret
		if holder.Type != "locals" {
			p.keys = nil // A variable or an output is ephemeral as a whole.
		}
		if isSecret && !seen {
			t.carriers = append(t.carriers, carrier{holder, p.keys})
		}
	}
	return givesSecret, givesOther
}
