package plan

import "slices"

// A Bump is one rotation that a run carries, in the terms of a plan.
type Bump struct {
	Target int64
	// Secret is the bound secret, as "vault/name" in lower case.
	Secret    string
	Attribute string

	Resources, AllowChanges, AllowReplace []Pattern
	// Earlier marks a bump that was made for an earlier run. Its AllowChanges and AllowReplace count only if this plan
	// delivers it.
	Earlier bool
	// Renews marks a producer's bump, which is meant to write the secret.
	Renews bool
}

// Findings are what a plan does with the bumps that its run carries, and what else it does.
type Findings struct {
	// Effects has one entry for each bump, in the same order.
	Effects []Effect
	// Unrelated are the changes that are neither a delivery nor allowed.
	Unrelated []Unrelated
}

// An Effect is what a plan does with one bump. All are lists of addresses.
type Effect struct {
	// Delivered have a version attribute that rises to the target. For a renewal they are all resources that would get
	// the new password: also those outside Resources, and those whose number falls to the target.
	Delivered []string
	// OwnSecret would write the bound secret itself.
	OwnSecret []string
	// OtherSecrets would write another Key Vault secret, and are not in the bump's Resources, AllowChanges or
	// AllowReplace.
	OtherSecrets []string
}

// An Unrelated change keeps a run from being applied unattended.
type Unrelated struct {
	Address string
	// Details are the attribute paths that differ, or else what happens to the resource.
	Details []string
	// OnDelivered marks a change to a resource that also has a delivery, which targeting cannot avoid.
	OnDelivered bool
	Kind        Kind
}

// A Kind is a way in which a change is unrelated. It decides what can keep that from holding every rotation.
type Kind int

// The kinds.
const (
	// Other is a change that ends once it has been applied, such as a creation or a first version.
	Other Kind = iota
	// Drifted is an update of ordinary attributes.
	Drifted
	// Redacted is an update of a resource whose redacted values may have changed unseen.
	Redacted
	Replaced
	Moved
)

// Inspect compares the plan with the bumps that its run carries.
func (p *Plan) Inspect(bumps []Bump) Findings {
	f := Findings{Effects: make([]Effect, len(bumps))}
	deliveries := map[*version]bool{}
	renewed := map[string]bool{}
	allowedFor := map[action]matcher{}
	reaching := p.changesByNumber()
	for i, b := range bumps {
		f.Effects[i] = effect(reaching[b.Target], b, deliveries)
		for _, address := range f.Effects[i].OwnSecret {
			renewed[address] = renewed[address] || b.Renews
		}
		if !b.Earlier || len(f.Effects[i].Delivered) > 0 {
			allowedFor[update] = append(allowedFor[update], compile(b.AllowChanges)...)
			allowedFor[replace] = append(allowedFor[replace], compile(b.AllowReplace)...)
		}
	}
	report := func(u Unrelated) {
		if f.Unrelated == nil {
			// Growing a long list step by step would allocate five times as much.
			f.Unrelated = make([]Unrelated, 0, len(p.changes)+len(p.invoked)+len(p.deferred))
		}
		f.Unrelated = append(f.Unrelated, u)
	}
	for _, c := range p.changes {
		allowed := allowedFor[c.action].covers(c.masked)
		if details, delivered := c.unrelatedDetails(deliveries, allowed, renewed[c.address]); len(details) > 0 {
			report(Unrelated{c.address, details, delivered, c.kind(renewed[c.address])})
		}
	}
	for _, address := range p.invoked {
		report(Unrelated{Address: address, Details: []string{"invoked"}})
	}
	for _, address := range p.deferred {
		report(Unrelated{Address: address, Details: []string{"deferred"}})
	}
	return f
}

// changesByNumber returns the changes, in their order, by each number to which they set a version attribute.
func (p *Plan) changesByNumber() map[int64][]*change {
	byNumber := map[int64][]*change{}
	for _, c := range p.changes {
		for _, v := range c.versions {
			if found := byNumber[v.to]; len(found) == 0 || found[len(found)-1] != c {
				byNumber[v.to] = append(found, c)
			}
		}
	}
	return byNumber
}

// effect returns what some changes do with a bump, and adds each version attribute that delivers it to deliveries.
func effect(changes []*change, b Bump, deliveries map[*version]bool) Effect {
	var e Effect
	resources, named := compile(b.Resources), compile(b.Resources, b.AllowChanges, b.AllowReplace)
	reached := func(v *version) bool { return v.to == b.Target && v.from != v.to && v.countsFor(b.Attribute) }
	for _, c := range changes {
		if !slices.ContainsFunc(c.versions, reached) {
			continue
		}
		renewsSecret := b.Renews && c.secret != "" && c.secret == b.Secret
		wanted := len(resources) == 0 || resources.covers(c.masked) || renewsSecret
		var delivered, written bool
		for _, v := range c.versions {
			if !reached(v) {
				continue
			}
			if wanted && v.from < v.to {
				deliveries[v], delivered = true, true
			}
			// Any change of the number writes the secret, even one that is no delivery.
			if v.topLevel && v.leaf == keyVaultSecretAttribute {
				written = true
			}
		}
		if delivered || b.Renews {
			e.Delivered = append(e.Delivered, c.address)
		}
		switch {
		case !written || c.secret == "":
		case c.secret == b.Secret:
			e.OwnSecret = append(e.OwnSecret, c.address)
		case !named.covers(c.masked):
			e.OtherSecrets = append(e.OtherSecrets, c.address)
		}
	}
	e.Delivered = slices.Compact(e.Delivered)
	return e
}

// kind says in which way a change is unrelated. renewed is set if it may move a secret's dates.
func (c *change) kind(renewed bool) Kind {
	switch {
	case c.moved():
		return Moved
	case c.imported:
		return Other
	case c.action == replace:
		return Replaced
	case c.mayHideChange:
		return Redacted
	case len(c.differences) > 0 || len(c.dates) > 0 && !renewed:
		return Drifted
	}
	return Other
}

// unrelatedDetails lists what the change does besides deliveries, and reports whether it has a delivery.
func (c *change) unrelatedDetails(deliveries map[*version]bool, allowed, renewed bool) (details []string, delivered bool) {
	delivered = slices.ContainsFunc(c.versions, func(v *version) bool { return deliveries[v] })
	switch {
	case c.moved():
		return []string{"moved"}, delivered
	case c.imported:
		return []string{"imported"}, delivered
	case allowed:
		return nil, delivered
	case c.action != update, c.isEmpty():
		return []string{string(c.action)}, delivered
	}
	details = append(make([]string, 0, len(c.differences)+len(c.versions)), c.differences...)
	if !renewed {
		details = append(details, c.dates...)
	}
	for _, v := range c.versions {
		switch {
		case !deliveries[v]:
			details = append(details, v.shown)
		case v.from == 0:
			// The resource has never been sent this value, so this is a migration, not a rotation.
			details = append(details, v.shown+" set for the first time")
		}
	}
	return details, delivered
}
