package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestPatterns(t *testing.T) {
	tests := []struct {
		pattern        plan.Pattern
		wild           bool
		covers, misses []string
	}{
		{`a.b`, false, []string{`a.b`, `a.b[0]`, `a.b["x.y"]`, `a.b["q\"]"]`}, []string{`a.bc`, `a.b_2[0]`, `za.b`, `aXb`, `A.b`, `module.m.a.b`}},
		{`a.b[1]`, false, []string{`a.b[1]`}, []string{`a.b`, `a.b1`, `a.b[10]`, `a.b["1"]`}},
		{`a.b["x.y"]`, false, []string{`a.b["x.y"]`}, []string{`a.b["xzy"]`, `a.b["x.y.z"]`, `a.b["x[0].y"]`}},
		{`a.b["q\".r"]`, false, []string{`a.b["q\".r"]`}, []string{`a.b["q"]`, `a.b["q\"[0].r"]`}},
		{`a.b["(x|y)+?"]`, false, []string{`a.b["(x|y)+?"]`}, []string{`a.b["x"]`}},
		{`module.m`, false, []string{`module.m.a.b`, `module.m[0].a.b`, `module.m["x.y"].module.n.a.b[1]`}, []string{`module.m2.a.b`, `module.n.module.m.a.b`}},
		{`module.m["x"]`, false, []string{`module.m["x"].a.b`}, []string{`module.m["xy"].a.b`, `module.m.a.b`, `module.m["x\"].a"].a.b`}},
		{`module.m.module.n`, false, []string{`module.m[0].module.n["x"].a.b`}, []string{`module.m.a.b`, `module.m.module.no.a.b`}},
		{`module.m.a.b`, false, []string{`module.m.a.b`, `module.m["x"].a.b[2]`}, []string{`module.m.module.n.a.b`, `a.b`}},
		{`*`, true, []string{`a.b`, `module.m["x.y"].a.b[0]`}, nil},
		{`a.*`, true, []string{`a.b`, `a.c["x"]`}, []string{`ab.c`, `module.m.a.b`}},
		{`a.b[*]`, true, []string{`a.b[0]`, `a.b["x.y"]`}, []string{`a.b`, `a.bc[0]`}},
		{`*.a.b`, true, []string{`module.m.a.b`, `module.m.module.n[0].a.b[1]`}, []string{`a.b`, `module.m.za.b`}},
		{`*prod*`, true, []string{`a.prod_db`, `a.b["prod"]`}, []string{`a.b`}},
		// A dot inside a key ends no step.
		{`*.api`, true, []string{`a.api`, `module.api.a.b`}, []string{`a.b["eu.api.example.com"]`}},
		{`*.api.*`, true, []string{`module.api.a.b`}, []string{`a.b["eu.api.example.com"]`}},
		// A wildcard inside a key stays inside it.
		{`a.b["*.com"]`, true, []string{`a.b["x.y.com"]`}, []string{`a.b["x.org"]`}},
		{`module.m["*-dev"]`, true, []string{`module.m["eu-dev"].a.b`}, []string{`module.m["eu-prod"].a.b["x-dev"]`}},
		// Only a module has something inside it; a type does not.
		{`module.*_db`, true, []string{`module.app_db.a.b`}, []string{`module.app.sql_db.b`}},
		// Modules count to a depth of 32.
		{`*.z`, true, []string{strings.Repeat(`module.m.`, 31) + `module.z.a.b`}, []string{strings.Repeat(`module.m.`, 32) + `module.z.a.b`}},
		{``, false, nil, []string{`a.b`}},
		{"a.b[\"\xff", false, nil, []string{`a.b`}},
	}
	for _, tt := range tests {
		t.Run(string(tt.pattern), func(t *testing.T) {
			equal(t, tt.pattern.HasWildcard(), tt.wild)
			for _, address := range tt.covers {
				if !tt.pattern.CoversAny([]string{address}) {
					t.Errorf("it misses %s", address)
				}
			}
			for _, address := range tt.misses {
				if tt.pattern.CoversAny([]string{address}) {
					t.Errorf("it covers %s", address)
				}
			}
			equal(t, tt.pattern.CoversAny(slices.Concat(tt.misses, tt.covers)), len(tt.covers) > 0)
		})
	}
}

func TestBlockOf(t *testing.T) {
	if got := plan.BlockOf(`module.m["a\"].[0]"].module.n[12].role.r["b"]`); got != "module.m.module.n.role.r" {
		t.Errorf("got %s", got)
	}
}
