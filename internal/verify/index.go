package verify

import (
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

// A workspace is a reading with indexes, so that the work for one binding does not grow with the number of the others.
// Counters are keyed by their spelling.
type workspace struct {
	*code.Reading
	choices map[string]code.Place
	// byCounter has the arguments that each counter feeds, by a version attribute or by one that a binding may name.
	byCounter map[string][]*code.Argument
	// unversioned counts each resource's arguments that an attribute of another name might send.
	unversioned map[string]int
	bound       map[string][]ref.Secret
	gaps        counterIndex[*code.Gap]
	// triggered has the arguments that a counter might send without feeding their version attributes.
	triggered counterIndex[*code.Argument]
	suspects  map[string]*secretIndex
	sent      map[sender]*sent
}

// A sender is what tells a binding's arguments from the others.
type sender struct{ counter, attribute string }

func newWorkspace(r *code.Reading, bindings []binding.Settings) *workspace {
	w := &workspace{
		Reading: r, choices: map[string]code.Place{}, byCounter: map[string][]*code.Argument{}, unversioned: map[string]int{},
		bound: map[string][]ref.Secret{}, gaps: counterIndex[*code.Gap]{}, triggered: counterIndex[*code.Argument]{},
		suspects: map[string]*secretIndex{}, sent: map[sender]*sent{},
	}
	for _, c := range r.Choices {
		w.choices[c.Counter.String()] = c.At
	}
	for i := range r.Gaps {
		w.gaps.add(r.Gaps[i].Inputs, &r.Gaps[i])
	}
	for i := range r.Arguments {
		arg := &r.Arguments[i]
		w.triggered.add(arg.Triggers, arg)
		counters := map[string]bool{arg.Counter.String(): true}
		for _, a := range arg.Attributes {
			counters[a.Counter.String()] = true
		}
		for c := range counters {
			w.byCounter[c] = append(w.byCounter[c], arg)
		}
		if len(arg.Attributes) > 0 {
			w.unversioned[arg.Address]++
		}
	}
	for _, b := range bindings {
		w.bound[b.Counter.String()] = append(w.bound[b.Counter.String()], b.Secret)
	}
	return w
}

// A counterIndex holds items by the parts of variables that go into them.
type counterIndex[T any] map[string][]T

// anyCounter is the key of the items into which any counter may go. No counter is spelled so.
const anyCounter = "*"

func (index counterIndex[T]) add(set code.CounterSet, item T) {
	if set.All {
		index[anyCounter] = append(index[anyCounter], item)
	}
	for _, part := range set.Parts {
		index[part.String()] = append(index[part.String()], item)
	}
}

// keysOf returns the keys of a [counterIndex] that hold a counter, the closest first.
func keysOf(c ref.Counter) []string {
	var keys []string
	for n := len(c.Key); n >= 0; n-- {
		keys = append(keys, ref.Counter{Variable: c.Variable, Key: c.Key[:n]}.String())
	}
	return append(keys, anyCounter)
}

// A mention is a read or a write of a secret in an argument.
type mention struct {
	*code.Argument
	code.Read
}

// A secretIndex holds some arguments by the secrets that they read or write.
type secretIndex struct {
	// reads and writes are keyed by vault and name, of which either may be empty.
	reads, writes map[[2]string][]mention
	// open is the first argument that might hold any secret.
	open *code.Argument
}

func newSecretIndex(arguments []*code.Argument) *secretIndex {
	index := &secretIndex{reads: map[[2]string][]mention{}, writes: map[[2]string][]mention{}}
	for _, arg := range arguments {
		for _, read := range arg.Reads {
			key := [2]string{read.Vault, read.Name}
			index.reads[key] = append(index.reads[key], mention{arg, read})
		}
		if arg.Writes != nil {
			key := [2]string{arg.Writes.Vault, arg.Writes.Name}
			index.writes[key] = append(index.writes[key], mention{arg, code.Read{SecretName: *arg.Writes}})
		}
		if index.open == nil && arg.Doubt+arg.Foreign != "" {
			index.open = arg
		}
	}
	return index
}

// exactly returns the mentions of a secret by its whole name.
func exactly(mentions map[[2]string][]mention, secret ref.Secret) []mention {
	vault, name := secret.Split()
	return mentions[[2]string{vault, name}]
}

// perhaps returns a mention that may be of a secret, though the code leaves its name or its vault open.
func perhaps(mentions map[[2]string][]mention, secret ref.Secret) (mention, bool) {
	vault, name := secret.Split()
	for _, key := range [][2]string{{"", name}, {vault, ""}, {}} {
		if found := mentions[key]; len(found) > 0 {
			return found[0], true
		}
	}
	return mention{}, false
}

// feeds reports whether a binding's counter feeds an argument's version attribute, or the attribute that it names.
func feeds(b binding.Settings, arg *code.Argument) bool {
	// A binding names an attribute by its last name, or in full as a plan does, with an index in brackets.
	full := strings.ReplaceAll(strings.ReplaceAll(b.Attribute, "]", ""), "[", ".")
	return arg.Counter.Is(b.Counter) || b.Attribute != "" && slices.ContainsFunc(arg.Attributes, func(a code.Attribute) bool {
		return a.Counter.Is(b.Counter) && (a.Path[len(a.Path)-1] == b.Attribute || strings.Join(a.Path, ".") == full)
	})
}

// landsOn reports whether a binding's counter is meant to land on one of the addresses.
func landsOn(b binding.Settings, addresses ...string) bool {
	// Most entries are whole addresses, which need no pattern to be compiled.
	return len(b.Resources) == 0 ||
		slices.ContainsFunc(b.Resources, func(p plan.Pattern) bool { return slices.Contains(addresses, string(p)) }) ||
		slices.ContainsFunc(b.Resources, func(p plan.Pattern) bool { return p.CoversAny(addresses) })
}
