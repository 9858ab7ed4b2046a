package plan

import (
	"fmt"
	"maps"
	"slices"
)

// DifferingAddresses returns the addresses at which two plans differ: in the action, in which attributes change, or in the numbers
// of a version attribute. Other values cannot be compared, because a Plan does not keep them.
func (p *Plan) DifferingAddresses(other *Plan) []string {
	ours, theirs := p.outline(), other.outline()
	both := maps.Clone(ours)
	maps.Copy(both, theirs)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(address string) bool { return slices.Equal(ours[address], theirs[address]) })
}

// outline lists what happens at each address.
func (p *Plan) outline() map[string][]string {
	outline := map[string][]string{}
	for _, c := range p.changes {
		steps := slices.Concat(outline[c.address], []string{fmt.Sprint(c.action, c.moved(), c.imported)}, c.differences, c.dates)
		for _, v := range c.versions {
			steps = append(steps, fmt.Sprint(v.shown, " ", v.from, v.to))
		}
		outline[c.address] = steps
	}
	for _, address := range p.invoked {
		outline[address] = append(outline[address], "invoked")
	}
	for _, address := range p.deferred {
		outline[address] = append(outline[address], "deferred")
	}
	return outline
}

// DeliveredFromAbove returns the addresses at which a version attribute goes to a bump's target from above n.
func (p *Plan) DeliveredFromAbove(b Bump, n int64) []string {
	var addresses []string
	for _, c := range p.changes {
		if slices.ContainsFunc(c.versions, func(v *version) bool { return v.to == b.Target && v.from > n && v.countsFor(b.Attribute) }) {
			addresses = append(addresses, c.address)
		}
	}
	return addresses
}

// WithoutLowering returns the plan as it would be if it lowered no version attribute.
func (p *Plan) WithoutLowering() *Plan {
	rest := *p
	rest.changes = nil
	for _, c := range p.changes {
		kept := *c
		kept.versions = slices.DeleteFunc(slices.Clone(c.versions), func(v *version) bool { return v.to < v.from })
		plainUpdate := c.action == update && !c.moved() && !c.imported
		onlyLowers := plainUpdate && !c.isEmpty() && kept.isEmpty()
		if !onlyLowers {
			rest.changes = append(rest.changes, &kept)
		}
	}
	return &rest
}
