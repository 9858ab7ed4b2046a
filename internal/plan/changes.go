package plan

import "slices"

// ChangesAny reports whether the plan changes one of some resource instances.
func (p *Plan) ChangesAny(addresses []string) bool {
	return slices.ContainsFunc(p.changes, func(c *change) bool { return slices.Contains(addresses, c.address) })
}
