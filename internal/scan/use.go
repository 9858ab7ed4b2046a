package scan

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/ref"
)

// A use is a write-only argument of one resource instance, with its version attribute, and with the
// secrets and the counter that they lead back to.
type use struct {
	of *instance
	// version is null if the code sets none.
	value, version field
	// unknownCount is set if the instance, or the dynamic block that holds the argument, may not exist.
	unknownCount *unknownCount
	origin
	// counter is the zero source unless a bump would reach the version attribute.
	counter source
	// secrets has the secret that each of origin's reads gets.
	secrets map[*instance]ref.Secret
	// written is the secret that the argument writes, if any.
	written ref.Secret
	// secretMarks are the marks of every value that decided which secrets those are.
	secretMarks cty.ValueMarks
	// hazard is what the provider would do wrong with the argument, or nil.
	hazard *fault
	// ordinary marks an argument that is not named as a write-only one is.
	ordinary bool
	// faulty is set once the use has a finding. Neither it nor a use that it is tied to gets a binding.
	faulty bool
	// skipValueChecks is set if more findings about the value would be guesses, or bad advice.
	skipValueChecks bool
}

// reject records a fault, if there is one.
func (a *analysis) reject(u *use, f *fault) {
	if f != nil {
		a.findings.add(*f, u.of.address)
		if !u.faulty {
			a.faulty, u.faulty = append(a.faulty, u), true
		}
	}
}

func newUse(of *instance, value, version field, count *unknownCount) *use {
	u := &use{of: of, value: value, version: version, unknownCount: count, origin: originOf(value.Value, of.scope.variables)}
	u.secrets, u.secretMarks = map[*instance]ref.Secret{}, maps.Clone(u.marks)
	if counter, ok := nameableCounter(version.Value); ok && u.ignoredFault() == nil {
		u.counter = counter
	}
	return u
}

// checkUse finds the faults that a use has by itself, whatever the other uses are.
func (a *analysis) checkUse(u *use) {
	if origin, found := a.generatedKey(u); found {
		a.reject(u, &fault{
			u.value.at, GeneratedKey, u.value.name() + " looks like a key that " + origin + ", so it gets no binding: replacing a key breaks whatever depends on it",
			"do not change its version, and do not let it share a counter with another argument",
		})
		u.skipValueChecks = true
		return
	}
	if u.isPlaceholder() {
		a.reject(u, &fault{
			u.value.at, SecretPlaceholder, "value_wo is a constant placeholder, so raising its version would overwrite the real secret in the vault",
			"do not change its version, and bind only the workspaces that read the secret",
		})
		return
	}
	if u.hazard != nil && u.hazard.reason.severity() == Warning {
		a.findings.add(*u.hazard, u.of.address)
	} else {
		a.reject(u, u.hazard)
	}
	a.reject(u, u.ignoredFault())
	a.reject(u, a.versionFault(u))
	if u.unknownCount != nil {
		a.reject(u, unknownFault(u.unknownCount.at, UnknownInstances, u.unknownCount.what, u.unknownCount.marks, "build it from root variables and locals, or write the binding by hand"))
	}
	switch {
	case !u.value.IsWhollyKnown() && hasUnknownOrigin(u.marks):
		if u.skipValueChecks = true; u.unknownCount == nil {
			a.reject(u, unknownFault(u.value.at, UnknownValue, "the source of "+u.value.name(), u.marks, "refer to the secret directly, or write the binding by hand"))
		}
	case len(u.reads) == 0 && len(u.newValueSources()) == 0:
		a.reject(u, u.notFromVault())
	default:
		a.resolveSecrets(u)
	}
}

func (a *analysis) resolveSecrets(u *use) {
	named := func(i *instance) ref.Secret {
		s := a.secretOf(i)
		if u.unknownCount == nil {
			a.reject(u, s.fault)
		}
		maps.Copy(u.secretMarks, s.marks)
		return s.id
	}
	if u.writesSecret() {
		u.written = named(u.of)
	}
	for _, read := range u.reads {
		a.reject(u, a.pinnedFault(read))
		if id := named(read); id != "" {
			u.secrets[read] = id
		}
	}
	changesRead := len(u.reads) > 0 && u.bumpMayChange(u.secretMarks)
	changesWrite := u.writesSecret() && u.bumpMayChange(a.secretOf(u.of).marks)
	if changesRead || changesWrite {
		a.reject(u, &fault{
			u.value.at, CounterUnusable, u.counter.String() + " also decides which secret or value is sent, so a rotation may send the wrong one",
			"use the counter only in the *_wo_version argument",
		})
	}
}

// decidingMarks returns the marks of every value that decided the use's secrets, its counter, or that it exists.
func (u *use) decidingMarks() cty.ValueMarks {
	marks := marksWithoutIdentity(u.version.Value)
	// The workspace is expected to change the counter's number, so that is no assumption.
	delete(marks, dependsOn(u.counter.variable))
	maps.Copy(marks, u.secretMarks)
	for i := u.of; i != nil; i = i.scope.call {
		maps.Copy(marks, i.countMarks)
	}
	return marks
}

func (u *use) hasCounter() bool { return u.counter != source{} }

// produces reports whether the use writes a Key Vault secret with a value that this workspace makes.
func (u *use) produces() bool { return u.writesSecret() && len(u.newValueSources()) > 0 }

// An origin is what went into a write-only argument.
type origin struct {
	marks cty.ValueMarks
	// reads are the ephemeral resources and data sources that read a Key Vault secret.
	reads []*instance
	// generators are the addresses of the ephemeral resources that make another value in every run.
	generators []string
	// ephemeralVariables are the root variables to which a person gives a secret for each run.
	ephemeralVariables []string
	// others are all further sources.
	others []source
}

func originOf(value cty.Value, variables map[string]Variable) origin {
	o := origin{marks: derivedMarks(value)}
	if from, ok := sourceOf(value); ok {
		o.marks[derivedFrom(from)] = struct{}{}
	}
	for _, from := range sourcesOf(o.marks) {
		switch {
		case from.of == nil && variables[from.variable].Ephemeral:
			o.ephemeralVariables = append(o.ephemeralVariables, from.String())
		case from.isSecretValue():
			o.reads = append(o.reads, from.of)
		case from.of != nil && from.of.isGenerator():
			o.generators = append(o.generators, from.of.address)
		default:
			o.others = append(o.others, from)
		}
	}
	// A value that cannot be worked out may come from any instance of a block that it refers to.
	for _, a := range marksOf[evaluatedAfter](o.marks) {
		if a.block.isGenerator() && hasUnknownOrigin(o.marks) {
			for _, i := range a.block.instances {
				o.generators = append(o.generators, i.address)
			}
		}
	}
	o.generators = distinct(o.generators)
	return o
}

// newValueSources returns the generators and ephemeral variables that give a producer its new value. A variable counts
// only if the value reads no secret.
func (o origin) newValueSources() []string {
	if len(o.reads) > 0 {
		return o.generators
	}
	return slices.Concat(o.generators, o.ephemeralVariables)
}

var generatorType = regexp.MustCompile(`(^|_)random_|^tls_private_key$`)

func (b *block) isGenerator() bool {
	return b.Type == "ephemeral" && generatorType.MatchString(b.resourceType())
}

// notFromVault returns the fault of a value that no secret feeds, so that a bump would only send it again.
func (u *use) notFromVault() *fault {
	what, remedy := "", `read the value with ephemeral "`+secretType+`"`
	if u.writesSecret() {
		remedy = `generate the value with ephemeral "random_password", or take it from a variable with ephemeral = true`
	}
	// Name a resource if there is one, since that tells the reader more than a variable does.
	switch i := slices.IndexFunc(u.others, func(from source) bool { return from.of != nil }); {
	case len(u.ephemeralVariables) > 0:
		what = " but from " + u.ephemeralVariables[0]
	case len(u.others) > 0:
		what = " but from " + u.others[max(i, 0)].String()
	}
	return &fault{u.value.at, ValueNotFromVault, u.value.name() + " does not come from Key Vault" + what + ", so a rotation would only send the old value again", remedy}
}

// isPlaceholder reports whether the use creates a secret with a constant value, which somebody is meant to replace.
func (u *use) isPlaceholder() bool {
	constantValue := u.value.IsKnown() && !hasMark[dependsOn](u.marks)
	constantVersion := u.version.IsKnown() && !hasMark[dependsOn](u.version.Marks())
	return u.writesSecret() && constantValue && constantVersion
}

var (
	idArgument     = regexp.MustCompile(`(^|_)ids?_wo$`)
	secretArgument = regexp.MustCompile(`secret|token|access_key`)
)

// holdsOnlyIDs reports whether the argument holds the ids of resources, and no secret. Some providers make such an
// argument write-only to keep it from drifting.
func (u *use) holdsOnlyIDs() bool {
	if u.takesSecret() || u.writesSecret() {
		return false
	}
	from, _ := sourceOf(u.value.Value)
	isID := from.of != nil && from.path == separator+"id" && strings.HasPrefix(from.of.resourceType(), "az")
	name := u.value.path[len(u.value.path)-1]
	return idArgument.MatchString(name) && !secretArgument.MatchString(name) || isID
}

// writesSecret reports whether the use is the value of a Key Vault secret.
func (u *use) writesSecret() bool {
	return u.of.resourceType() == secretType && u.value.name() == "value_wo"
}
