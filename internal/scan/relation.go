package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// This file has the checks that concern several uses at once.

// A tie says that if one use gets no binding, then the use that it is tied to must get none either.
// For example, a renewal would lock out a resource that takes the same password but cannot be bumped.
type tie struct {
	to *use
	// by is what the two have in common, in the words of a finding.
	by string
}

func (a *analysis) tie(from, to *use, by string) { a.ties[from] = append(a.ties[from], tie{to, by}) }

// tieAll ties the uses in a ring, so that a fault of any one reaches all the others.
func (a *analysis) tieAll(uses []*use, by string) {
	for i, u := range uses {
		a.tie(u, uses[(i+1)%len(uses)], by)
	}
}

// checkNewValues checks that each new value reaches the vault, and every resource that takes it, in one run.
func (a *analysis) checkNewValues() {
	users := map[string][]*use{}
	for _, u := range a.uses {
		for _, valueSource := range u.newValueSources() {
			users[valueSource] = append(users[valueSource], u)
		}
	}
	for _, valueSource := range slices.Sorted(maps.Keys(users)) {
		first := slices.IndexFunc(users[valueSource], func(u *use) bool { return u.writesSecret() })
		if first >= 0 {
			a.tieAll(users[valueSource], "the value of "+valueSource)
		}
		for _, u := range users[valueSource] {
			switch {
			case u.skipValueChecks:
			case first >= 0:
				a.checkSplit(u, users[valueSource][first], valueSource)
			default:
				a.reject(u, u.notStoredFault(valueSource))
			}
		}
	}
}

func (u *use) notStoredFault(valueSource string) *fault {
	if !slices.Contains(u.generators, valueSource) {
		return u.notFromVault()
	}
	return &fault{
		u.value.at, ValueNotStored, fmt.Sprintf("%s comes from %s, and no Key Vault secret stores that value, so wobump has nothing to bind", u.value.name(), valueSource),
		"also write the value to the value_wo of an " + secretType + ", with the same counter",
	}
}

func (a *analysis) checkSplit(u, writer *use, valueSource string) {
	if u.hasCounter() && writer.hasCounter() && u.counter != writer.counter {
		a.reject(u, &fault{
			u.version.at, CounterSplit,
			fmt.Sprintf("%s and %s both get %s, but use different counters, so a rotation would leave them with different values", u.value.name(), writer.of.address, valueSource),
			"use " + writer.counter.String() + " as the counter of both",
		})
	}
}

// checkWriters checks that no secret is written twice, and checks each use that reads a written secret back.
func (a *analysis) checkWriters() {
	for _, u := range a.uses {
		if other := a.writers[u.written]; other != nil {
			a.reject(u, &fault{placeOf(u.of.TypeRange), SecretWrittenTwice, fmt.Sprintf("%s also writes %s", other.of.address, u.written), "let only one of the two resources write the secret"})
			a.tie(u, other, "the secret that it writes")
		} else if u.written != "" {
			a.writers[u.written] = u
		}
	}
	for _, u := range a.uses {
		for _, read := range u.reads {
			if writer := a.writers[u.secrets[read]]; writer != nil {
				a.checkReadBack(u, read, writer)
			} else if u.secrets[read] == "" {
				a.tieUnknownSecret(u, read)
			}
		}
	}
}

// tieUnknownSecret ties a use that reads an unknown secret to each use that might write that secret.
func (a *analysis) tieUnknownSecret(u *use, read *instance) {
	name, known := textOf(read.argument("name"))
	for _, id := range slices.Sorted(maps.Keys(a.writers)) {
		if _, written := id.Split(); !known || strings.EqualFold(name, written) {
			a.tie(u, a.writers[id], "a secret that may be "+string(id))
		}
	}
}

// checkMissingModule withholds the binding of each use whose counter, new value or secret is passed to a module whose
// code is missing, since scan cannot see what a bump would do there.
func (a *analysis) checkMissingModule(call *instance) {
	module := &use{of: call, origin: originOf(cty.TupleVal(call.inputs()), call.scope.variables), faulty: true}
	for _, u := range a.uses {
		holdsCounter := func(from source) bool { return from.contains(u.counter) }
		makes := func(valueSource string) bool { return slices.Contains(u.newValueSources(), valueSource) }
		writes := func(read *instance) bool { return u.written != "" && a.secretOf(read).id == u.written }
		getsNewValue := slices.ContainsFunc(module.generators, makes) || slices.ContainsFunc(module.ephemeralVariables, makes)
		if getsNewValue || slices.ContainsFunc(module.others, holdsCounter) || slices.ContainsFunc(module.reads, writes) {
			a.tie(module, u, "its counter or value")
		}
	}
	a.faulty = append(a.faulty, module)
}

func (a *analysis) checkReadBack(u *use, read *instance, writer *use) {
	a.tie(u, writer, "the secret "+string(writer.written))
	switch {
	case u == writer:
		a.reject(u, &fault{u.value.at, WritesOwnSecret, "value_wo comes from the same secret that it writes, so each rotation would start another one", "take the value from another source"})
	case u.hasCounter() && u.counter == writer.counter && !read.waitsFor(writer.of):
		a.reject(u, &fault{
			placeOf(read.TypeRange), SecretReadEarly,
			fmt.Sprintf("this block may read the secret before %s has written it, so a rotation may send the old value", writer.of.address),
			"set name = basename(" + writer.of.Labels[0] + "." + writer.of.Labels[1] + ".versionless_id), or use the written value itself",
		})
	}
}

// checkCounter checks that a counter which renews a secret serves no other secret.
func (a *analysis) checkCounter(uses []*use) {
	a.tieAll(uses, "the counter "+uses[0].counter.String())
	producer := producerOf(uses)
	if producer == nil || slices.ContainsFunc(uses, func(u *use) bool { return u.skipValueChecks }) {
		return
	}
	for _, u := range uses {
		// A second secret is allowed if it is built from the same new value, as a connection string is.
		_, bare := sourceOf(u.value.Value)
		builtFromSame := !bare && slices.Equal(u.newValueSources(), producer.newValueSources())
		renewsAnother := u != producer && u.produces() && !builtFromSame
		if renewsAnother || len(a.consumedSecrets(u)) > 0 {
			a.reject(u, &fault{
				u.version.at, CounterShared,
				fmt.Sprintf("%s also renews %s, so a rotation of either secret would also rotate the other", u.counter, producer.of.address),
				"give each secret its own counter",
			})
		}
	}
}

// tieComputedVersion ties a use to the counters from which its version is computed. Bumping one would send this value
// too, with a number that the server would not recognise as its own bump.
func (a *analysis) tieComputedVersion(u *use, counters []source, byCounter map[source][]*use) {
	if u.hasCounter() || u.ignoredFault() != nil {
		return
	}
	for _, from := range sourcesOf(derivedMarks(u.version.Value)) {
		for _, counter := range counters {
			if from.contains(counter) {
				a.tie(u, byCounter[counter][0], "the counter "+counter.String())
			}
		}
	}
}

// producerOf returns the use that renews a secret, or nil. Of several, it prefers one that stores the new value
// unchanged.
func producerOf(uses []*use) (producer *use) {
	for _, u := range slices.Backward(uses) {
		if _, bare := sourceOf(u.value.Value); u.produces() && (bare || producer == nil) {
			producer = u
		}
	}
	return producer
}

// withholdTied follows the ties from every use that has a finding, and gives each use that it reaches a finding too.
func (a *analysis) withholdTied() {
	for _, cause := range slices.Clone(a.faulty) {
		for queue := []*use{cause}; len(queue) > 0; queue = queue[1:] {
			for _, t := range a.ties[queue[0]] {
				if !t.to.faulty {
					a.reject(t.to, &fault{
						t.to.version.at, BindingWithheld,
						fmt.Sprintf("this resource shares %s with %s, which has a finding, so a rotation may not be safe", t.by, cause.of.address),
						"fix that finding first, or change the code so that the two share nothing",
					})
					queue = append(queue, t.to)
				}
			}
		}
	}
}
