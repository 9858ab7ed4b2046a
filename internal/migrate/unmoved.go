package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/scan"
)

// This file reports what scan sees, and no move was proposed for.

func (p *planner) unmoved(root *namedRoot) (all Findings) {
	type argumentName struct{ address, name string }
	proposed := map[argumentName]*move{}
	for _, m := range lists.Keep(p.moves, func(m *move) bool { return m.root == root }) {
		if m.trace == nil {
			proposed[argumentName{m.address, ""}] = m // A version attribute is not always named after its argument.
		} else {
			proposed[argumentName{m.address, m.name}] = m
		}
	}
	// reported has the data sources that a finding has shown to stay in state.
	reported := map[code.Place]bool{}
	for _, a := range root.reading.Arguments {
		address := withoutKeys(a.Address)
		if a.NoCounter != "" && len(a.Reads) > 0 && proposed[argumentName{address, ""}] == nil {
			message, remedy, _ := strings.Cut(a.NoCounter, ". To fix it, ")
			all = append(all, refuse(NotFollowed, message, cmp.Or(remedy, "fix it by hand")).at(a.At.File, a.At.Line, address))
		}
		m := proposed[argumentName{address, a.Name}]
		if a.InState && m == nil {
			all = append(all, root.whyInState(a).at(a.At.File, a.At.Line, address))
		}
		for _, read := range a.Reads {
			reported[read.At] = reported[read.At] || a.InState && m == nil || m != nil && m.refusal != nil
		}
	}
	return slices.Concat(all, p.remainingSources(root, reported), p.sourcesWithoutInstance(root), p.generalNotes(root))
}

// whyInState says why an argument that takes a data source has no move.
func (root *namedRoot) whyInState(a code.Argument) *refusal {
	resource := root.blockAt(a.Address)
	if resource == nil {
		return refuse(ModuleNotLocal, a.Name+" is in code that migrate does not edit: a module that is not local, or a JSON file", "switch to a write-only argument in the source of that code, or use a version that has a write-only input")
	}
	name, _, _ := strings.Cut(a.Name, ".")
	switch t, known := twins[resource.resourceType()+"."+name]; {
	case !known:
		message := a.Name + " has no write-only form that migrate knows, so the secret stays in state"
		if a.Doubt != "" {
			message = a.Name + " has no write-only form that migrate knows, and may get a secret; " + a.Doubt
		}
		return refuse(NoTwin, message, "if the resource can read from Key Vault itself, give it the secret's URI instead of the value. "+
			"A value that is not really secret can go in the code. Otherwise, keep the state private and list this use under ignore_uses")
	case t.name == "":
		return &refusal{reason: TwinUnsafe, advice: t.trap}
	}
	return refuse(NotFollowed, "the secret reaches "+a.Name+" in a way that migrate does not follow, such as each.value", "refer to the data source's value here directly, and run wobump migrate again")
}

// remainingSources reports each data source that stays, unless the finding for an argument has said so.
func (p *planner) remainingSources(root *namedRoot, reported map[code.Place]bool) (all Findings) {
	traced, moved, seen := p.traced(), p.movedSources(), map[string]bool{}
	for _, read := range root.report.InState {
		address := withoutKeys(read.Address)
		if seen[address] {
			continue
		}
		seen[address] = true
		source, r := root.blockAt(address), refuse(ModuleNotLocal, "this data source keeps the secret in state, and is in code that migrate does not edit", "change it to an ephemeral resource in the source of that code")
		if source != nil {
			readers := p.otherReaders(source, traced)
			if moved[source] && len(readers) == 0 {
				continue
			}
			r = whyItStays(readers, moved[source])
		}
		if moved[source] || !reported[read.Read] {
			all = append(all, r.at(read.File, read.Line, address))
		}
	}
	return all
}

// sourcesWithoutInstance notes each data source that scan did not see and no move needs, since the workspace's values may give it an instance.
func (p *planner) sourcesWithoutInstance(root *namedRoot) (notes Findings) {
	known := map[*block]bool{}
	for _, read := range root.report.InState {
		known[root.blockAt(read.Address)] = true
	}
	for _, m := range lists.Keep(p.moves, func(m *move) bool { return m.root == root && m.trace != nil && !m.isForProvider() }) {
		for _, source := range m.trace.sources {
			known[source] = true
		}
	}
	for _, s := range root.scopes {
		for _, b := range s.blocks {
			if _, readsSecret := secretSources[b.resourceType()]; readsSecret && b.Type == "data" && !known[b] {
				notes = append(notes, Finding{
					b.file.name, b.TypeRange.Start.Line, s.address(b), Note, Reason(scan.NoInstances),
					"this data source has no instances with the code's values, but it keeps the secret in state in any workspace where it has one", "pass the workspace's values with --var or --var-file", nil,
				})
			}
		}
	}
	return notes
}

func whyItStays(readers []*reference, copied bool) *refusal {
	if len(readers) == 0 {
		return refuse(StaysInState, "nothing uses this data source, and it keeps the secret in state", "remove it")
	}
	takesValue := func(r *reference) bool {
		return r.mayTake(r.target(), "value") || r.target().resourceType() != "azurerm_key_vault_secret"
	}
	r := readers[max(0, slices.IndexFunc(readers, takesValue))]
	message := fmt.Sprintf("the secret stays in state, because %s (%s) needs the data source", r.in.of.name, where(r.SrcRange))
	_, isLocal := localSource(r.in.of.text("source"))
	switch {
	case r.onlyNames():
		return refuse(StaysInState, message+" by its address", "remove that reference, and run wobump migrate again")
	case !takesValue(r):
		return refuse(StaysInState, message+", which stores the value even if only its id or its name is used", "write the name in the code, or build the id from the vault's vault_uri and the name, and remove the data source")
	case copied && r.in.of.Type != "output":
		return refuse(StaysInState, message+"; if a new version of the secret also changes that use, wobump holds the rotation", "migrate that use too, or list its resource under the binding's allow_changes")
	case r.in.of.Type == "module" && !isLocal:
		return refuse(ModuleNotLocal, message+", and migrate does not edit that module", "use a version of the module that has a write-only input, and pass the ephemeral resource to that input")
	case r.in.of.Type == "provider":
		return refuse(StaysInState, message, "a provider can log in with an ephemeral value, so change the data source to an ephemeral resource by hand; it needs no counter")
	}
	return refuse(StaysInState, message, "remove that use, or give it the ephemeral resource if it accepts one, and run wobump migrate again")
}

// generalNotes returns what scan could not see, and advice on the provider's version.
func (p *planner) generalNotes(root *namedRoot) (notes Findings) {
	for _, f := range root.report.Findings {
		if f.Reason == scan.NoInstances || f.Reason == scan.ModuleMissing && root.passesWriteOnly(f.Addresses[0]) {
			notes = append(notes, Finding{f.File, f.Line, withoutKeys(f.Addresses[0]), Note, Reason(f.Reason), f.Message, f.Remedy, nil})
		}
	}
	if !slices.ContainsFunc(p.live(), func(m *move) bool { return m.root == root }) {
		return notes
	}
	if r := azurermAfterRetirement.forbiddenBy(p.requirementsOf(root.scopes[0].realPath)); r != nil {
		notes = append(notes, Finding{
			r.at.Filename, r.at.Start.Line, "provider.azurerm", Note, TooOld,
			"azurerm versions before 4.81.0 stop reading Key Vault on 27 February 2027, with or without this rewrite", r.remedy(), nil,
		})
	}
	return notes
}

// passesWriteOnly reports whether a module's call has an input that is named as a write-only argument or its version is.
func (root *namedRoot) passesWriteOnly(address string) bool {
	address = withoutKeys(address)
	for _, s := range root.scopes {
		if call := s.declared[address[max(0, strings.LastIndex(address, "module.")):]]; call != nil && s.address(call) == address {
			return slices.ContainsFunc(call.arguments, func(a *argument) bool { return strings.HasSuffix(a.Name, "_wo") || isVersion(a.Name) })
		}
	}
	return false
}
