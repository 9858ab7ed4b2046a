package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/scan"
)

// A move is the rewrite of one argument in one scope. It is of one of four kinds:
//
//   - A plain argument takes a data source. It becomes its twin, with the ephemeral resource and a counter.
//   - A write-only argument takes a data source, and gets the ephemeral resource.
//   - So does a provider's argument, so that the data source can go.
//   - A version attribute is a literal, and gets a counter.
type move struct {
	root *namedRoot
	// address, name and at say which argument it is.
	address, name string
	at            hcl.Range

	// site is what is rewritten. It starts as the argument itself, and may become an input of a module around that.
	site slot
	// trace is the way of the secrets to the site. It is nil for a version attribute.
	trace *trace
	// literal is the number of a version attribute, and its way there.
	literal constant
	// twin is set for a plain argument. Its names are those at the site.
	twin *twin
	// offers are the arguments between the resource and the site, which get their twins beside them.
	offers []offer

	// counter is zero unless the move makes one.
	counter counterKey
	refusal *refusal
}

// A slot is an argument of a block in one scope, or an entry of an object in one.
type slot struct {
	scope *scope
	block *block
	name  string
	// expr is nil if the code does not set it.
	expr hclsyntax.Expression
}

// inCode leaves out the scope, since an edit reaches them all.
func (s slot) inCode() slot { return slot{nil, s.block, s.name, s.expr} }

// inCall returns the input that the module's call has for one of its variables.
func (s *scope) inCall(variable string) slot {
	input := slot{s.parent, s.call, variable, nil}
	if a := s.call.argument(variable); a != nil {
		input.expr = a.Expr
	}
	return input
}

// A counterKey is the same for the moves that must share a counter.
type counterKey struct {
	root *namedRoot
	// owner is the resource's address, or that of the generator whose value must reach several resources in one run.
	owner string
	start int64
}

func (m *move) isForProvider() bool { return m.site.block.Type == "provider" }

// propose returns the moves that a scope invites. Some have been refused already.
func (root *namedRoot) propose(s *scope) (moves []*move) {
	for _, b := range s.blocks {
		for _, a := range b.arguments {
			switch b.Type {
			case "resource":
				moves = slices.Concat(moves, root.proposeValue(s, a), root.proposeVersions(s, a))
			case "provider":
				moves = append(moves, root.proposeValue(s, a)...)
			case "module":
				moves = append(moves, root.proposeInput(s, a)...)
			}
		}
	}
	return moves
}

func (root *namedRoot) newMove(s *scope, a *argument, name string, expr hclsyntax.Expression) *move {
	return &move{root: root, address: s.address(a.of), name: name, at: expr.Range(), site: slot{s, a.of, name, expr}}
}

func (root *namedRoot) proposeValue(s *scope, a *argument) []*move {
	twin, hasTwin := twins[a.of.resourceType()+"."+a.Name]
	isPlain := hasTwin && twin.name != "" && a.within == ""
	takesEphemeral := strings.HasSuffix(a.Name, "_wo") || a.Name == azapiValues || a.of.Type == "provider"
	if !isPlain && !takesEphemeral {
		return nil
	}
	m := root.newMove(s, a, a.Name, a.Expr)
	m.trace = traceOf(s, a.Expr)
	switch generator := m.trace.generator; {
	case len(m.trace.sources) == 0 && isPlain && generator != nil:
		m.refusal = refuse(GeneratedInState,
			fmt.Sprintf("%s comes from %s (%s), which keeps it in state, and an ephemeral resource would generate a different password", a.Name, generator.name, where(generator.at())),
			`make this workspace the producer of a Key Vault secret, which changes the password once; see "Terraform generates it" in docs/reference/patterns.md`)
	case len(m.trace.sources) == 0:
		return nil
	case isPlain:
		m.twin, m.counter = &twin, counterKey{root, m.address, 1}
		m.refusal = cmp.Or(switchRefusal(s, a, twin), m.trace.valueRefusal(a.Name), root.sourceRefusal(m.trace))
	default:
		m.refusal = root.sourceRefusal(m.trace)
	}
	return []*move{m}
}

const (
	azapiValues   = "sensitive_body"
	azapiVersions = "sensitive_body_version"
)

func isVersion(name string) bool {
	return strings.HasSuffix(name, "_wo_version") || strings.HasSuffix(name, "_wo_revision")
}

// proposeVersions finds the version attributes in an argument: itself, or entries of the objects that it writes out.
func (root *namedRoot) proposeVersions(s *scope, a *argument) (moves []*move) {
	if !slices.ContainsFunc(root.arguments[s.address(a.of)], lacksCounter) {
		return nil
	}
	add := func(name string, expr hclsyntax.Expression) {
		literal := s.constant(expr)
		if start, ok := literal.number(); ok {
			m := root.newMove(s, a, name, expr)
			m.literal = literal
			moves = append(moves, m.startingAt(start))
		}
	}
	if isVersion(a.Name) {
		add(a.Name, a.Expr)
	}
	_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key := literalText(item.KeyExpr); isVersion(key) {
					add(key, item.ValueExpr)
				} else if a.Name == azapiVersions {
					add(a.Name, item.ValueExpr)
				}
			}
		}
		return nil
	})
	return moves
}

// proposeInput finds a literal version that is given to an installed module, whose code only scan follows.
func (root *namedRoot) proposeInput(s *scope, a *argument) []*move {
	start, isNumber := constant{text: literalText(a.Expr)}.number()
	if !isNumber || s.inner[a.of] != nil {
		return nil
	}
	for _, f := range root.report.Findings {
		if f.Reason != scan.VersionHardCoded || f.Where() != where(a.Expr.Range()) {
			continue
		}
		for _, instance := range f.Addresses {
			if address := withoutKeys(instance); strings.HasPrefix(address, s.address(a.of)+".") {
				m := root.newMove(s, a, a.Name, a.Expr)
				m.address = address
				return []*move{m.startingAt(start)}
			}
		}
	}
	return nil
}

func lacksCounter(a *code.Argument) bool { return a.NoCounter != "" }

// startingAt gives the move of a version attribute its counter.
func (m *move) startingAt(start int64) *move {
	m.counter = counterKey{m.root, m.address, start}
	for _, a := range lists.Keep(m.root.arguments[m.address], lacksCounter) {
		if len(a.Origins) > 0 && len(a.Reads) == 0 {
			m.counter.owner = withoutKeys(a.Origins[0])
		}
	}
	if f := m.root.obstacles[m.address]; Reason(f.Reason).IsMeant() {
		m.refusal = refuse(Reason(f.Reason), f.Message, f.Remedy)
	}
	return m
}

// number refuses a text such as "01", which a variable of type number would change.
func (c constant) number() (int64, bool) {
	n, err := strconv.ParseInt(c.text, 10, 64)
	return n, err == nil && n >= 0 && strconv.FormatInt(n, 10) == c.text
}

// blocks returns those that the move may edit, or relies on.
func (m *move) blocks() []*block {
	blocks := []*block{m.site.block}
	for s := m.site.scope; s.call != nil && m.counter.root != nil; s = s.parent {
		blocks = append(blocks, s.call)
	}
	for _, o := range m.offers {
		blocks = append(blocks, o.plain.block, o.variable)
	}
	if m.trace != nil {
		for _, r := range m.trace.references {
			blocks = append(blocks, r.in.of, r.target())
		}
		for _, c := range m.trace.carriers {
			blocks = append(blocks, c.block)
		}
	}
	return blocks
}
