package verify

import (
	"maps"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
)

// sent is what a bump of one counter sends. All the bindings on that counter share it.
type sent struct {
	*secretIndex
	arguments []*code.Argument
	// secrets describes each secret that the arguments read or write.
	secrets []string
	// byOrigin has the arguments that take each generator's or variable's value.
	byOrigin map[string][]*code.Argument
	// unstored is the first argument that takes a new value which none of the arguments writes to Key Vault.
	unstored *code.Argument
	// served has the resources that get a secret which is bound to the counter, or is written under it.
	served map[string]bool
	// uncertain is set if one of the arguments may get a secret that the code does not show.
	uncertain bool
	// likelyMistake is the argument to show for a binding whose secret is not sent.
	likelyMistake *code.Argument
	// stuck is the first argument that cannot rotate, and warnings are the hazards of the others.
	stuck    *code.Argument
	warnings []reason.Fault
	// servedEntries caches whether an entry of a binding's resources covers one of those.
	servedEntries map[plan.Pattern]bool
}

func (w *workspace) sentBy(b binding.Settings) *sent {
	key := sender{b.Counter.String(), b.Attribute}
	if w.sent[key] == nil {
		var arguments []*code.Argument
		for _, arg := range w.byCounter[key.counter] {
			if feeds(b, arg) {
				arguments = append(arguments, w.withPairingDoubt(arg))
			}
		}
		w.sent[key] = newSent(arguments, w.bound[key.counter])
	}
	return w.sent[key]
}

// withPairingDoubt adds a doubt to an argument if an attribute of another name might send any of several.
func (w *workspace) withPairingDoubt(arg *code.Argument) *code.Argument {
	if len(arg.Attributes) == 0 || w.unversioned[arg.Address] == 1 {
		return arg
	}
	doubted := *arg
	doubted.Doubt = "the code does not show which of the resource's arguments the binding's attribute sends"
	return &doubted
}

func newSent(arguments []*code.Argument, bound []ref.Secret) *sent {
	s := &sent{
		secretIndex: newSecretIndex(arguments), arguments: arguments,
		byOrigin: map[string][]*code.Argument{}, served: map[string]bool{}, servedEntries: map[plan.Pattern]bool{},
	}
	s.stuck, s.warnings = hazardsOf(arguments)
	wanted, stored := map[ref.Secret]bool{}, map[string]bool{}
	for _, secret := range bound {
		wanted[secret] = true
	}
	for _, arg := range arguments {
		s.uncertain = s.uncertain || arg.Doubt != "" || arg.Foreign != ""
		for _, read := range arg.Reads {
			s.uncertain = s.uncertain || read.Secret() == "" || read.Pinned == code.Maybe
			s.secrets = append(s.secrets, describe(read.SecretName))
		}
		if arg.Writes != nil {
			s.secrets, wanted[arg.Writes.Secret()] = append(s.secrets, describe(*arg.Writes)), true
		}
		for _, origin := range arg.Origins {
			s.byOrigin[origin], stored[origin] = append(s.byOrigin[origin], arg), stored[origin] || arg.Writes != nil
		}
	}
	s.secrets = lists.Union(s.secrets)
	delete(wanted, "")
	for _, arg := range arguments {
		getsStored := slices.ContainsFunc(arg.Origins, func(origin string) bool { return stored[origin] })
		if arg.Writes != nil || getsStored || slices.ContainsFunc(arg.Reads, func(read code.Read) bool { return wanted[read.Secret()] }) {
			s.served[arg.Address] = true
		} else if len(arg.Origins) > 0 && s.unstored == nil {
			s.unstored = arg
		}
	}
	unserved := lists.Keep(arguments, func(arg *code.Argument) bool { return !s.served[arg.Address] })
	if likely := slices.Concat(unserved, arguments); len(likely) > 0 {
		hasSecret := func(arg *code.Argument) bool { return len(arg.Reads) > 0 || arg.Writes != nil }
		s.likelyMistake = likely[max(0, slices.IndexFunc(likely, hasSecret))]
	}
	return s
}

func describe(n code.SecretName) string {
	switch {
	case n.Secret() != "":
		return string(n.Secret())
	case n.Name != "":
		return "a secret named " + n.Name
	case n.Vault != "":
		return "a secret in " + n.Vault
	}
	return "a secret"
}

// consumer judges a binding that is not a producer. named is false if no argument reads its secret by its whole name.
func (s *sent) consumer(b binding.Settings) (_ code.Verdict, named bool) {
	reads := exactly(s.reads, b.Secret)
	if len(reads) == 0 {
		return code.Verdict{}, false
	}
	if written := exactly(s.writes, b.Secret); len(written) > 0 {
		return writesOwnSecret(b, written[0].Argument), true
	}
	newest := lists.Keep(reads, func(m mention) bool { return m.Pinned == code.No && m.Doubt == "" })
	if verdict, found := pinned(b, reads, newest); found {
		return verdict, true
	}
	if len(newest) == 0 {
		return notCertain(b, reads[0]), true
	}
	return s.lands(b, newest[0].Argument, addressesOf(newest)), true
}

// producer judges a binding whose counter is meant to write its secret. named is false if no argument writes that by its
// whole name.
func (s *sent) producer(b binding.Settings) (_ code.Verdict, named bool) {
	writes, reads := exactly(s.writes, b.Secret), exactly(s.reads, b.Secret)
	if len(writes) == 0 {
		return code.Verdict{}, false
	}
	writer := writes[0].Argument
	if writer.Doubt != "" {
		return notCertain(b, writes[0]), true
	}
	// A pinned read cannot get the new value, however long it waits.
	if i := slices.IndexFunc(reads, func(m mention) bool { return m.Early == code.Yes && m.Pinned != code.Yes && m.Doubt == "" }); i >= 0 {
		return differs(reason.SecretReadEarly,
			"The read of %s at %s does not wait until %s has written it, so %s may get the old value. Give that argument the written value itself, or read the secret with name = basename(...) of the writer's versionless_id, and no version.",
			b.Secret, reads[i].Read.At, writer.Address, where(reads[i].Argument)), true
	}
	newest := lists.Keep(reads, func(m mention) bool { return m.Pinned == code.No && m.Doubt == "" })
	if verdict, found := pinned(b, reads, newest); found {
		return verdict, true
	}
	if i := slices.IndexFunc(reads, func(m mention) bool { return m.Pinned != code.Yes && (m.Early != code.No || m.Doubt != "") }); i >= 0 {
		return notCertain(b, reads[i]), true
	}
	if m, found := perhaps(s.reads, b.Secret); found {
		return notCertain(b, m), true
	}
	if s.unstored != nil {
		return unread("%s sends %s to %s, and no secret stores that value. Give that argument the value that %s gets.", subject(b), s.unstored.Origins[0], where(s.unstored), writer.Address), true
	}
	readBack := addressesOf(newest)
	addresses := append(slices.Clone(readBack), writer.Address)
	for _, origin := range writer.Origins {
		for _, arg := range s.byOrigin[origin] {
			if arg.Doubt != "" {
				return notCertain(b, mention{Argument: arg}), true
			}
			addresses = append(addresses, arg.Address)
		}
	}
	verdict := s.lands(b, writer, lists.Union(addresses))
	if verdict.Result == code.Matches {
		verdict.ReadBack = readBack
	}
	return verdict, true
}

func addressesOf(mentions []mention) []string {
	var addresses []string
	for _, m := range mentions {
		addresses = append(addresses, m.Address)
	}
	return lists.Union(addresses)
}

// pinned looks for a resource on which the counter must land, and which may get only a fixed version of the secret. A
// resource that also gets the newest one keeps an older one on purpose.
func pinned(b binding.Settings, reads, newest []mention) (verdict code.Verdict, found bool) {
	current := addressesOf(newest)
	for _, m := range reads {
		if _, isCurrent := slices.BinarySearch(current, m.Address); isCurrent || m.Pinned == code.No || !landsOn(b, m.Address) {
			continue
		}
		if m.Pinned == code.Yes && m.Doubt == "" && !slices.ContainsFunc(m.Reads, func(r code.Read) bool { return r.Secret() == "" }) {
			return differs(reason.SecretPinned, "%s is read at a fixed version (%s), so a rotation would send the old value to %s again. In the block that reads the secret, remove the version argument.", b.Secret, m.Read.At, where(m.Argument)), true
		}
		verdict, found = notCertain(b, m), true
	}
	return verdict, found
}

// lands checks a binding's resources against the addresses that get its secret, of which arg is one. An entry may get
// another secret of the same counter instead, since the guard wants every resource that a bump changes to be listed.
func (s *sent) lands(b binding.Settings, arg *code.Argument, addresses []string) code.Verdict {
	if !b.Produces() && !landsOn(b, addresses...) {
		return unread("%s sends %s to %s, which is not in the binding's resources. Correct that list.", subject(b), b.Secret, where(arg))
	}
	for _, entry := range b.Resources {
		if !s.serves(entry, addresses) {
			return unread("%s sends %s to %s, but does not seem to send it to %s, which is in the binding's resources. Correct that list, or the resource's code.", subject(b), b.Secret, where(arg), entry)
		}
	}
	verb := "sends " + string(b.Secret) + " to"
	if b.Produces() {
		verb = "writes " + string(b.Secret) + " with"
	}
	return code.Verdict{Result: code.Matches, Message: subject(b) + " " + verb + " " + where(arg) + ".", Resources: addresses}
}

// serves reports whether an entry covers a served resource. It tries the likely ones first, since there may be thousands.
func (s *sent) serves(entry plan.Pattern, likely []string) bool {
	if _, known := s.servedEntries[entry]; !known {
		s.servedEntries[entry] = s.served[string(entry)] || entry.CoversAny(likely) || entry.CoversAny(slices.Collect(maps.Keys(s.served)))
	}
	return s.servedEntries[entry]
}

func subject(b binding.Settings) string { return "The counter " + b.Counter.String() }
