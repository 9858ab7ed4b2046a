package plan_test

import (
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestUnlike(t *testing.T) {
	read := func(resources ...resource) *plan.Plan {
		p, err := plan.Read(redacted(resources...), nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	moved := renamed(app)
	moved.movedFrom = "db_role.old"
	drifted := read(renamed(app), bumped(other))
	equal(t, drifted.DifferingAddresses(read(bumped(other), renamed(app))), []string{})
	for name, changed := range map[string][]resource{
		"left out":          {bumped(other)},
		"another action":    {renamed(app).doing("delete,create"), bumped(other)},
		"another attribute": {renamed(app).and(`"port": 1`, `"port": 2`), bumped(other)},
		"a version":         {renamed(app).and(`"key_wo_version": 1`, `"key_wo_version": 2`), bumped(other)},
		"a move":            {moved, bumped(other)},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, drifted.DifferingAddresses(read(changed...)), toApp)
			equal(t, read(changed...).DifferingAddresses(drifted), toApp)
		})
	}
}

func TestWithoutLowering(t *testing.T) {
	lowered := resource{address: app, before: `"password_wo_version": 3`, after: `"password_wo_version": 1`}
	port := resource{address: app, before: `"port": 1`, after: `"port": 2`}
	for name, c := range map[string]struct{ resources, want []resource }{
		"a lower number":         {[]resource{lowered}, nil},
		"beside a bump":          {[]resource{lowered, bumped(other)}, []resource{bumped(other)}},
		"with another attribute": {[]resource{lowered.and(port.before, port.after)}, []resource{port}},
		"in a replacement":       {[]resource{lowered.doing("delete,create")}, []resource{port.doing("delete,create")}},
	} {
		t.Run(name, func(t *testing.T) {
			read := func(resources []resource) *plan.Plan {
				p, err := plan.Read(redacted(resources...), nil)
				if err != nil {
					t.Fatal(err)
				}
				return p
			}
			p := read(c.resources)
			equal(t, len(p.WithoutLowering().DifferingAddresses(read(c.want))), 0)
			equal(t, p.WithoutLowering().DifferingAddresses(p), []string{app})
		})
	}
}
