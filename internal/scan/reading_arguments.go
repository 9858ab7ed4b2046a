package scan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
)

// addResource records each argument of a resource that is write-only or takes a secret.
func (r *recorder) addResource(i *instance) {
	finder := findUses(i)
	r.noteChoice(finder.dynamicSources, placeOf(i.TypeRange))
	rest := slices.Concat(finder.others, finder.idleVersions)
	triggers := cty.ValueMarks{}
	for _, f := range rest {
		maps.Copy(triggers, derivedMarks(f.Value))
	}
	if block := innerBlock(i.Body, "provisioner"); block != nil {
		r.reading.Gaps = append(r.reading.Gaps, code.Gap{
			Address: i.address, At: placeOf(block.TypeRange).stored(), Why: "wobump cannot see what a provisioner sends.", Inputs: counterSetOf(triggers, i.hasReplaceTrigger()),
		})
	}
	// An argument with no version attribute may be sent in any update.
	anyUpdate := maps.Clone(triggers)
	for _, u := range finder.uses {
		maps.Copy(anyUpdate, derivedMarks(u.version.Value))
	}
	for _, u := range slices.Concat(finder.uses, finder.ordinaryUses()) {
		arg := r.argumentOf(u)
		if u.version.path != nil {
			r.addVersion(&arg, u, triggers)
		} else {
			r.addVersion(&arg, u, anyUpdate)
			// An attribute that a binding names might send another of the resource's arguments in this one's place.
			arg.Attributes, arg.Foreign = r.attributesOf(i, rest), cmp.Or(arg.Foreign, hiddenEphemeral(triggers))
		}
		r.reading.Arguments = append(r.reading.Arguments, arg)
		if u.hasCounter() || len(arg.Attributes) > 0 {
			n := node{scope: i.scope, block: i.Block}
			r.rotated[n.pattern()] = n
		}
	}
}

func (b *block) hasReplaceTrigger() bool {
	return innerAttribute(b.Body, "lifecycle", "replace_triggered_by") != nil
}

// ordinaryUses returns the other arguments that take a secret. Each has only the parts of its value that do, so that an
// unknown entry of a map casts no doubt on the rest.
func (finder *useFinder) ordinaryUses() (uses []*use) {
	for _, f := range finder.others {
		if parts := finder.secretParts(f); len(parts) > 0 {
			f.Value = cty.TupleVal(parts)
			u := newUse(finder.of, f, noVersion(f), finder.of.outermostUnknownCount())
			u.ordinary, uses = true, append(uses, u)
		}
	}
	return uses
}

func (finder *useFinder) secretParts(f field) (values []cty.Value) {
	if f.IsWhollyKnown() || !originOf(f.Value, finder.of.scope.variables).takesSecret() {
		return nil
	}
	parts, known := f.parts()
	if !known {
		return []cty.Value{f.Value}
	}
	for _, part := range parts {
		values = append(values, finder.secretParts(part)...)
	}
	return values
}

// hiddenEphemeral names a source that may be an ephemeral value of unknown content, or returns "".
func hiddenEphemeral(marks cty.ValueMarks) string {
	for _, from := range sourcesOf(marks) {
		if from.of != nil && !from.of.readsSecret() && (from.of.Type == "module" || from.of.Type == "ephemeral") {
			return from.String()
		}
	}
	return ""
}

func (o origin) takesSecret() bool {
	return len(o.reads)+len(o.generators)+len(o.ephemeralVariables)+len(o.possibleReads()) > 0
}

// possibleReads returns the blocks that read secrets and that a value refers to, if it cannot be worked out which of their
// instances it takes.
func (o origin) possibleReads() (blocks []*block) {
	if !isAmbiguous(o.marks) {
		return nil
	}
	for _, after := range marksOf[evaluatedAfter](o.marks) {
		isInstance := func(from derivedFrom) bool { return from.of != nil && from.of.block == after.block && from.path != "" }
		if after.block.readsSecret() && !slices.ContainsFunc(marksOf[derivedFrom](o.marks), isInstance) {
			blocks = append(blocks, after.block)
		}
	}
	slices.SortFunc(blocks, func(a, b *block) int { return strings.Compare(a.name, b.name) })
	return blocks
}

// argumentOf records what goes into an argument.
func (r *recorder) argumentOf(u *use) code.Argument {
	arg := code.Argument{
		Address: u.of.address, Name: u.value.name(), At: u.value.at.stored(),
		Origins: slices.Concat(u.generators, u.ephemeralVariables), Foreign: u.foreignSource(), Doubt: u.doubt(), Writes: r.writtenBy(u),
	}
	if f := u.hazard; f != nil {
		arg.Hazard = &code.Hazard{Reason: reason.Code(f.reason), At: f.at.stored(), Cause: f.message, Remedy: f.remedy}
	}
	if from, ok := sourceOf(u.value.Value); ok && from.of == nil {
		arg.Origins = []string{from.String()}
	}
	r.noteChoice(u.marks, u.value.at)
	fromState := len(arg.Origins) == 0
	for _, read := range slices.Compact(slices.Clone(u.reads)) {
		secret := r.secretOf(read)
		r.noteChoice(cty.NewValueMarks(secret.marks, derivedMarks(read.argument("version"))), placeOf(read.TypeRange))
		arg.Reads = append(arg.Reads, code.Read{SecretName: secret.name, At: r.placeOfRead(read), Pinned: r.pinned(read), Early: r.early(read, r.writers[secret.id])})
		fromState = fromState && read.Type == "data"
	}
	for _, b := range u.possibleReads() {
		arg.Reads = append(arg.Reads, code.Read{SecretName: code.SecretName{Unread: arg.Doubt}, At: placeOf(b.TypeRange).stored()})
	}
	// Terraform allows an ephemeral value only in a write-only argument, whatever that is called.
	arg.InState = u.ordinary && fromState
	return arg
}

func (r *recorder) writtenBy(u *use) *code.SecretName {
	if u.writesSecret() {
		secret := r.secretOf(u.of)
		r.noteChoice(secret.marks, placeOf(u.of.TypeRange))
		return &secret.name
	}
	if !strings.HasPrefix(u.of.resourceType(), "azapi_") {
		return nil
	}
	if kind, _ := textOf(u.of.argument("type")); strings.HasPrefix(strings.ToLower(kind), "microsoft.keyvault/vaults/secrets@") {
		return &code.SecretName{Unread: "wobump does not follow secrets that AzAPI writes"}
	}
	return nil
}

// doubt says why it is not certain that the argument exists, or what it gets.
func (u *use) doubt() string {
	switch {
	case u.unknownCount != nil:
		return whyUnknown(u.unknownCount.what, u.unknownCount.marks).message
	case !u.value.IsWhollyKnown() && isAmbiguous(u.marks):
		return whyUnknown("the source of "+u.value.name(), u.marks).message
	case !u.ordinary && u.hasCounter() && u.of.ignoreChanges(u.value.path) != nil:
		return u.value.name() + " is under ignore_changes"
	}
	return ""
}

// vaultReference matches a text from which Azure fetches a secret itself.
var vaultReference = regexp.MustCompile(`(?i)@Microsoft\.KeyVault\(|\.vault\.[a-z.]+(:443)?/secrets/`)

// foreignSource names a source of the value that might hold any secret, or returns "".
func (u *use) foreignSource() string {
	if i := slices.IndexFunc(u.others, func(from source) bool { return from.of != nil }); i >= 0 {
		return u.others[i].String()
	}
	// A secret's name, or the value that the code gives it, is followed to a constant and yet stands for the secret.
	var named []string
	for _, after := range marksOf[evaluatedAfter](u.marks) {
		if after.block.namesSecret() && !slices.ContainsFunc(u.reads, func(read *instance) bool { return read.block == after.block }) {
			named = append(named, after.block.name)
		}
	}
	if len(named) > 0 {
		return slices.Min(named)
	}
	for _, part := range cty.DeepValues(u.value.Value) {
		if text, _ := textOf(part); vaultReference.MatchString(text) {
			return "a Key Vault reference"
		}
	}
	for _, name := range distinct(marksOf[notEvaluated](u.marks)) {
		// Any other function gives only what its arguments hold.
		if strings.Contains(string(name), "file") || strings.Contains(string(name), "provider::") {
			return string(name)
		}
	}
	return ""
}

// addVersion records what makes Terraform send an argument. triggers are the marks of the resource's other arguments.
func (r *recorder) addVersion(arg *code.Argument, u *use, triggers cty.ValueMarks) {
	triggers, byAny := maps.Clone(triggers), u.of.hasReplaceTrigger()
	if u.hasCounter() {
		arg.Counter, r.counters[u.counter] = u.counter.counter(), true
		r.noteChoice(u.version.Marks(), u.version.at)
	} else if u.ignoredFault() == nil {
		marks := derivedMarks(u.version.Value)
		maps.Copy(triggers, marks)
		// A version that another block computes may follow any counter.
		byAny = byAny || slices.ContainsFunc(sourcesOf(marks), func(from source) bool { return from.of != nil })
	}
	arg.Triggers = counterSetOf(triggers, byAny || !u.hasCounter() && isAmbiguous(triggers))
	switch f := cmp.Or(u.ignoredFault(), u.versionFault()); {
	case f == nil || arg.InState:
	case u.ordinary:
		arg.NoCounter = arg.Name + " has no *_wo_version argument that wobump knows. Set the argument that makes Terraform resend it from a counter, and name that argument in the binding's attribute setting"
	case f.reason == UnknownVersion:
		arg.UnknownVersion = f.message
	default:
		arg.NoCounter = f.message + " (" + f.at.String() + "). To fix it, " + f.remedy
	}
}

// attributesOf returns the attributes among some fields that a counter feeds unchanged.
func (r *recorder) attributesOf(i *instance, fields []field) (attributes []code.Attribute) {
	for _, f := range fields {
		if counter, ok := nameableCounter(f.Value); ok && mayBeCounter(f.Value) && i.ignoreChanges(f.path) == nil {
			attributes, r.counters[counter] = append(attributes, code.Attribute{Path: f.path, Counter: counter.counter()}), true
			r.noteChoice(f.Marks(), f.at)
		}
		parts, _ := f.parts()
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			attributes = append(attributes, r.attributesOf(i, []field{parts[name]})...)
		}
	}
	return attributes
}
