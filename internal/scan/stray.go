package scan

import (
	"fmt"
	"slices"
	"strings"
)

// A stray is an argument that gets a generated, supplied or ephemerally read value, and is no site.
// Terraform allows that only in a write-only argument, so it is one that scan cannot pair with a version.
type stray struct {
	effect
	origin
}

func (d *draft) noteStray(e effect) {
	o := originOf(e.Value, e.of.scope.variables)
	o.reads = slices.DeleteFunc(o.reads, func(read *instance) bool { return read.Type != "ephemeral" })
	if len(o.generators)+len(o.supplied)+len(o.reads) > 0 {
		d.strays = append(d.strays, stray{e, o})
	}
}

// checkStray withholds each producer whose new value the argument would miss.
func (d *draft) checkStray(s stray, producers []*link) {
	missed := &link{site: &site{of: s.of}}
	for _, l := range producers {
		if shared, found := d.sharedWith(s, l); found {
			d.reject(missed, &fault{
				s.at, ValueNotFollowed,
				fmt.Sprintf("%s also gets %s, and scan knows no version attribute for it, so a renewal may leave it with the old value", s.name(), shared),
				"give whatever resends it the secret's counter, and write the binding by hand, with attribute; or give it a value of its own",
			})
			d.tie(missed, l, shared)
		}
	}
}

func (d *draft) sharedWith(s stray, producer *link) (what string, found bool) {
	for _, maker := range producer.makers() {
		overlaps := func(supplied string) bool { return holds(supplied, maker) || holds(maker, supplied) }
		if slices.Contains(s.generators, maker) || slices.ContainsFunc(s.supplied, overlaps) {
			return "the value of " + maker, true
		}
	}
	isWritten := func(read *instance) bool { return d.secretOf(read).id == producer.written }
	return "the secret " + string(producer.written), producer.written != "" && slices.ContainsFunc(s.reads, isWritten)
}

// holds reports whether one reference is the other, or leads on to it.
func holds(whole, part string) bool {
	rest, ok := strings.CutPrefix(part, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
