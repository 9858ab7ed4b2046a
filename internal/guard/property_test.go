package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/property"
	"github.com/wobump/wobump/internal/reason"
)

// An intrusion adds one unrelated change to a run, and returns the address that the hold must name.
type intrusion struct {
	name string
	add  func(d *draft) (address string)
}

// beside puts a part on a resource that has a delivery, where nothing but that part can cause a hold.
func beside(name string, draw func(d *draft) *part) intrusion {
	return intrusion{name, func(d *draft) string {
		r := one(d, d.rotated...)
		d.put(r, draw(d))
		return r.address
	}}
}

func version(name string, fromAndTo func(d *draft, target int64) (from, to string)) intrusion {
	return beside(name, func(d *draft) *part {
		from, to := fromAndTo(d, d.bumps[0].target)
		return &part{name: d.fresh() + "_wo_version", flags: optional, before: from, after: to}
	})
}

// onAny changes what happens to a resource, whether it has a delivery, is in a list, or neither.
func onAny(name string, edit func(d *draft, r *resource)) intrusion {
	return intrusion{name, func(d *draft) string {
		r := one(d, one(d, d.rotated...), d.redeployed, d.restarted, d.add(d.resource("no-op")))
		edit(d, r)
		return r.address
	}}
}

func another(actions string) intrusion {
	return intrusion{"another resource: " + actions, func(d *draft) string {
		r := d.add(d.edited(actions))
		r.address = one(d, r.address, "kube.app2", "module.m.kube.app", "module.jobs2.job.restart")
		return r.address
	}}
}

var intrusions = []intrusion{
	beside("an attribute differs", func(d *draft) *part {
		a, b := d.differing()
		return &part{name: d.fresh() + one(d, "", "_wo", "_version"), flags: one(d, optional, required, computed, optionalComputed), before: a, after: b}
	}),
	beside("a sensitive value or its digest differs", func(d *draft) *part {
		a, b := d.differing()
		return &part{name: d.fresh(), flags: optional, before: `{"planted": ` + a + `}`, after: `{"planted": ` + b + `}`, sensitive: true}
	}),
	beside("a value turns unknown", func(d *draft) *part {
		return &part{name: d.fresh() + one(d, "", "_wo_version"), flags: one(d, optional, required, optionalComputed), before: one(d, values...), unknown: true}
	}),
	beside("a block turns unknown", func(d *draft) *part {
		b := d.block(1, false)
		b.unknown = true
		return b
	}),
	beside("a list grows or shrinks behind a delivery", func(d *draft) *part {
		was, will := `{"a_wo_version": 1}`, fmt.Sprintf(`{"a_wo_version": %d}`, d.bumps[0].target)
		*one(d, &was, &will) += "," + one(d, values...)
		d.bumps[0].settings.Resources = nil
		return &part{name: d.fresh(), flags: optional, before: "[" + was + "]", after: "[" + will + "]"}
	}),
	version("a version rises to a stranger's number", func(d *draft, target int64) (string, string) {
		return d.number(1), d.number(target + one[int64](d, -1, 1))
	}),
	version("a version falls", func(d *draft, target int64) (string, string) {
		return d.number(target + 1), one(d, d.number(target), d.number(1), "null")
	}),
	version("a version is set for the first time", func(d *draft, target int64) (string, string) {
		return one(d, "null", "0", `""`), d.number(target)
	}),
	{"a target lands outside its resources", func(d *draft) string {
		b, r := d.addBump(false), one(d, d.rotated...)
		b.settings.Resources = []plan.Pattern{"db.elsewhere"}
		d.deliver(r, b)
		return r.address
	}},
	another("update"), another("create"), another("delete"), another("delete,create"), another("create,delete"), another("forget"),
	{"a rotated resource is replaced", func(d *draft) string {
		r := one(d, d.rotated...)
		r.actions = one(d, "delete,create", "create,delete", "create,forget")
		return r.address
	}},
	{"a listed resource does what its list does not allow", func(d *draft) string {
		r := d.add(d.edited(one(d, "create", "delete", "forget", "update", "delete,create")))
		if r.address = "kube.app[7]"; r.actions == "update" {
			r.address = "module.jobs.job.other"
		}
		return r.address
	}},
	onAny("a move", func(d *draft, r *resource) { r.movedFrom = d.address() }),
	onAny("an import", func(_ *draft, r *resource) { r.imported = true }),
	{"an invoked action", func(d *draft) string {
		d.invoked = []string{one(d, "action.a.b", "module.jobs.action.a.b")}
		return d.invoked[0]
	}},
	{"a deferred change", func(d *draft) string {
		d.deferred = []*resource{d.edited("update")}
		return d.deferred[0].address
	}},
}

func (in intrusion) makesItHold(t *rapid.T) {
	d := drawDraft(t, rapid.Bool().Draw(t, "redacted"))
	if v := d.verdict(); v.Hold != "" || v.Discard != "" {
		t.Fatalf("before the change, the verdict is %+v on %s", v, d.source().JSON)
	}
	address := in.add(d)
	v := d.verdict()
	held := v.Hold == reason.UnrelatedChanges && strings.Contains(v.Message, address+" (")
	if d.Redacted && slices.ContainsFunc(d.resources, func(r *resource) bool { return r.actions == "create" }) {
		// All of a new resource's versions change, and some may do so behind a digest.
		held = held || v.Hold == reason.PlanUnreadable && strings.Contains(v.Message, "sensitive ("+address+")")
	}
	if !held || strings.Contains(v.Message, "planted") {
		t.Fatalf("after %q on %s, the verdict is %+v on %s", in.name, address, v, d.source().JSON)
	}
}

func TestAnyUnrelatedChangeMakesTheGuardHold(t *testing.T) {
	for _, in := range intrusions {
		t.Run(in.name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, in.makesItHold)
		})
	}
}

func TestAVersionBehindADigestMakesTheGuardHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDraft(t, true)
		hidden := &part{name: "a_wo_version", flags: optional, before: "1", after: d.number(d.bumps[0].target)}
		for range d.upTo(3) {
			around := d.block(0, true)
			around.parts, hidden = append(around.parts, hidden), around
		}
		hidden.sensitive = true
		// Under allow_changes, a mere difference would be applied.
		d.put(d.redeployed, hidden)
		if v := d.verdict(); v.Hold != reason.PlanUnreadable {
			t.Fatalf("the verdict is %+v on %s", v, d.source().JSON)
		}
	})
}

func FuzzAnyUnrelatedChangeMakesTheGuardHold(f *testing.F) {
	property.Fuzz(f, func(t *rapid.T) {
		intrusions[rapid.IntRange(0, len(intrusions)-1).Draw(t, "intrusion")].makesItHold(t)
	})
}
