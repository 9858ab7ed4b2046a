package guard_test

import (
	"fmt"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// A draft is a run whose plan holds only its rotations, until something is added to it.
// Every value that is no version is spelt "planted", which no verdict may repeat.
type draft struct {
	*rapid.T
	proposal
	bumps []bump
	// rotated have a delivery, and no list covers them. The lists cover restarted and redeployed.
	rotated               []*resource
	restarted, redeployed *resource
	serial                int
}

type bump struct {
	target   int64
	settings binding.Settings
	// earlier marks one that the run carries, but was not made for.
	earlier bool
}

func one[T any](d *draft, of ...T) T { return of[rapid.IntRange(0, len(of)-1).Draw(d.T, "choice")] }

func (d *draft) upTo(n int) int { return rapid.IntRange(0, n).Draw(d.T, "number") }

// fresh returns a name that is nowhere else in the plan, and sorts anywhere.
func (d *draft) fresh() string {
	d.serial++
	return fmt.Sprint(one(d, "a", "m", "z", "true", "é"), d.serial)
}

func (d *draft) address() string {
	return one(d, "", "module.m.", `module.m["a.b"].module.n[0].`) + "db." + d.fresh() + one(d, "", "[0]", `["kube.app"]`)
}

// number writes a version as providers do.
func (d *draft) number(n int64) string { return fmt.Sprintf(one(d, `%d`, `"%d"`), n) }

var values = []string{`"planted"`, `"planted \" ]}"`, `""`, `null`, `true`, `false`, `0`, `1.5`, `[]`, `["planted", "planted-2"]`, `{}`, `{"k": ["planted"]}`}

// differing returns two values that differ, perhaps only deep inside a list or a map.
func (d *draft) differing() (string, string) {
	i := d.upTo(len(values) - 1)
	a, b := values[i], values[(i+1+d.upTo(len(values)-2))%len(values)]
	for range one(d, 0, 0, 1, 2, 40) {
		around := one(d, `[%s]`, `[1, %s, 2]`, `{"k": %s}`, `{"a": "planted", "k": %s, "z": 1}`)
		a, b = fmt.Sprintf(around, a), fmt.Sprintf(around, b)
	}
	return a, b
}

// block returns one in which nothing differs. Unless it is still, it may have changes that are excused.
func (d *draft) block(depth int, still bool) *part {
	b := &part{name: d.fresh(), nesting: one(d, "list", "single", "set", "map"), nestedType: one(d, false, true), twin: one(d, false, true)}
	for range d.upTo(4) {
		v := one(d, values...)
		p := &part{name: d.fresh(), flags: one(d, optional, required, computed, optionalComputed), before: v, after: v, sensitive: one(d, false, false, true)}
		switch kind := d.upTo(5); {
		case kind == 1 && depth > 0:
			p = d.block(depth-1, still)
		case kind == 2 && depth > 0:
			p = d.block(depth-1, true)
			p.sensitive = true
		case kind == 3:
			p.name, p.before, p.after = p.name+"_wo_version", "3", "3"
		case kind == 4 && !still:
			p.flags, p.unknown = computed, true
		case kind == 5 && !still:
			p.name, p.flags, p.before, p.after, p.sensitive = p.name+"_wo", writeOnly, `null`, `"planted"`, true
		}
		b.parts = append(b.parts, p)
	}
	return b
}

func (d *draft) resource(actions string) *resource {
	body := d.block(2, actions == "no-op")
	body.nesting = "single"
	return &resource{address: d.address(), actions: actions, body: body}
}

// edited returns a resource in which an attribute differs.
func (d *draft) edited(actions string) *resource {
	r := d.resource(actions)
	a, b := d.differing()
	d.put(r, &part{name: d.fresh(), flags: optional, before: a, after: b})
	return r
}

// put adds a part to a resource, in any of its blocks and in new ones around it.
func (d *draft) put(r *resource, p *part) {
	for range d.upTo(2) {
		around := d.block(0, false)
		around.parts, p = append(around.parts, p), around
	}
	b := one(d, r.body.blocks(d.style)...)
	b.parts = slices.Insert(b.parts, d.upTo(len(b.parts)), p)
}

func (d *draft) add(r *resource) *resource {
	d.resources = slices.Insert(d.resources, d.upTo(len(d.resources)), r)
	return r
}

// deliver makes a version attribute of a resource rise to a bump's target.
func (d *draft) deliver(r *resource, b *bump) {
	from := rapid.Int64Range(1, b.target-1).Draw(d.T, "from")
	p := &part{name: d.fresh() + one(d, "_wo_version", "_wo_revision"), flags: optional, before: d.number(from), after: d.number(b.target)}
	p.sensitive = !d.Redacted && one(d, false, true)
	switch kind := d.upTo(3); {
	case kind == 1 && b.settings.Attribute == "":
		p.name = d.fresh()
		b.settings.Attribute = p.name
	case kind == 2 && !slices.ContainsFunc(r.body.parts, func(p *part) bool { return p.name == "sensitive_body_version" }):
		p.name, p.before, p.after = "sensitive_body_version", `{"a.b": `+p.before+`}`, `{"a.b": `+p.after+`}`
		r.body.parts = append(r.body.parts, p)
		return
	}
	d.put(r, p)
}

// Targets are multiples of ten, so that any other number is a stranger's.
func (d *draft) addBump(earlier bool) *bump {
	n := len(d.bumps) + 1
	d.bumps = append(d.bumps, bump{target: int64(10 * n), earlier: earlier, settings: binding.Settings{
		Secret: "kv/db", Counter: ref.Counter{Variable: "v" + strconv.Itoa(n)}, Apply: binding.ApplyGuarded, Targeted: binding.TargetedNever,
	}})
	return &d.bumps[n-1]
}

func drawDraft(t *rapid.T, redacted bool) *draft {
	d := &draft{T: t}
	d.style = style{Redacted: redacted, Reversed: one(d, false, true), Counted: one(d, false, true)}
	for i := range 1 + d.upTo(2) {
		b, limited := d.addBump(i > 0 && one(d, false, true)), one(d, false, true)
		for range 1 + d.upTo(1) {
			if len(d.rotated) == 0 || one(d, true, false) {
				d.rotated = append(d.rotated, d.add(d.resource("update")))
			}
			r := d.rotated[len(d.rotated)-1]
			d.deliver(r, b)
			if limited {
				b.settings.Resources = append(b.settings.Resources, plan.Pattern(r.address))
			}
		}
	}
	d.addAllowed()
	d.addBystanders()
	return d
}

func (d *draft) addAllowed() {
	s := &d.bumps[d.upTo(len(d.bumps)-1)].settings
	s.AllowChanges, s.AllowReplace = []plan.Pattern{one[plan.Pattern](d, "kube.app", "kube.*p")}, []plan.Pattern{"module.jobs"}
	d.redeployed, d.restarted = d.add(d.edited("update")), d.add(d.edited(one(d, "delete,create", "create,delete")))
	d.redeployed.address, d.restarted.address = one(d, "kube.app", "kube.app[1]"), `module.jobs["a"].job.restart`
	if one(d, false, true) {
		// Its lists count for nothing, since the plan does not deliver it.
		stale := &d.addBump(true).settings
		stale.AllowChanges, stale.AllowReplace = []plan.Pattern{"*"}, []plan.Pattern{"*"}
	}
}

func (d *draft) addBystanders() {
	for range d.upTo(3) {
		switch d.upTo(2) {
		case 0:
			d.add(d.resource("no-op"))
		case 1:
			d.add(d.edited("read")).data = true
		default:
			d.drift = append(d.drift, d.edited(one(d, "update", "delete")))
		}
	}
}

// verdict is the guard's, on the run as it stands.
func (d *draft) verdict() *record.Verdict {
	u := &record.WorkspaceRows{Rows: &record.Rows{}, Key: "ws", Workspace: record.Workspace{Run: &record.Run{}}}
	for i, b := range d.bumps {
		r := &record.Rotation{
			ID: strconv.Itoa(i), Settings: b.settings, Workspace: ref.ResolvedWorkspace{Key: u.Key}, State: record.Running, Bump: &record.Bump{To: b.target},
		}
		u.Rotations = append(u.Rotations, r)
		if !b.earlier {
			u.Run.Members = append(u.Run.Members, r.ID)
		}
	}
	return guard.Judge(u, proof.Read(d.source(), u.Rotations))
}
