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

// link gives the stray the form that ties and the test for keys take.
func (s stray) link() *link { return &link{site: &site{of: s.of, value: s.field}, origin: s.origin} }

func strayOf(e effect) (_ stray, is bool) {
	o := originOf(e.Value, e.of.scope.variables)
	o.reads = slices.DeleteFunc(o.reads, func(read *instance) bool { return read.Type != "ephemeral" })
	return stray{e, o}, len(o.generators)+len(o.supplied)+len(o.reads) > 0
}

// checkStray withholds each producer whose new value the argument would miss.
func (d *draft) checkStray(s stray, producers []*link) {
	missed := s.link()
	for _, l := range producers {
		if shared, found := d.sharedWith(s.origin, l); found {
			d.reject(missed, &fault{
				s.at, ValueNotFollowed,
				fmt.Sprintf("%s also gets %s, and scan knows no version attribute for it, so a renewal may leave it with the old value", s.name(), shared),
				"give whatever resends it the secret's counter, and write the binding by hand, with attribute; or give it a value of its own",
			})
			d.tie(missed, l, shared)
		}
	}
}

// sharedWith names what of a producer's goes into a value.
func (d *draft) sharedWith(o origin, producer *link) (what string, found bool) {
	for _, maker := range producer.makers() {
		overlaps := func(supplied string) bool { return holds(supplied, maker) || holds(maker, supplied) }
		if slices.Contains(o.generators, maker) || slices.ContainsFunc(o.supplied, overlaps) {
			return "the value of " + maker, true
		}
	}
	isWritten := func(read *instance) bool { return d.secretOf(read).id == producer.written }
	return "the secret " + string(producer.written), producer.written != "" && slices.ContainsFunc(o.reads, isWritten)
}

// holds reports whether one reference is the other, or leads on to it.
func holds(whole, part string) bool {
	rest, ok := strings.CutPrefix(part, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
