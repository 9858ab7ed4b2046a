package plan

// A Send is a resource that a plan sends its write-only values, because it makes the resource or changes a version attribute.
type Send struct {
	Address string
	// Numbers are what its version attributes change to or, if it is made anew, what they hold.
	Numbers []int64
	// Anew is set if the resource is created or replaced.
	Anew bool
	// Secret is set if it writes a Key Vault secret: "vault/name", or as much of that as the plan shows.
	Secret string
}

// Sends returns the plan's sends. attribute is a further version attribute that a binding names, or empty.
func (p *Plan) Sends(attribute string) (sends []Send) {
	for _, c := range p.changes {
		send, versions := Send{Address: c.address, Anew: c.action != update, Secret: c.secret}, c.versions
		if c.action == replace {
			versions = c.versionsAfter
		}
		for _, v := range versions {
			if v.countsFor(attribute) && (send.Anew || v.from != v.to) {
				send.Numbers = append(send.Numbers, v.to)
			}
		}
		if len(send.Numbers) > 0 {
			sends = append(sends, send)
		}
	}
	return sends
}

// Moved returns the new address of each resource that the plan moves, by its previous one.
func (p *Plan) Moved() map[string]string {
	moved := map[string]string{}
	for _, c := range p.changes {
		if c.moved() {
			moved[c.movedFrom] = c.address
		}
	}
	return moved
}
