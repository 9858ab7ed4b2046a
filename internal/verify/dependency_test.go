package verify_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/verify"
)

func TestDependsOn(t *testing.T) {
	reading := &code.Reading{
		Arguments:    arguments{role("a[0]", reads("kv/a")), role("a[1]", reads("kv/a")), role("b", reads("kv/a")), role("c", reads("kv/c"))},
		Dependencies: map[plan.Pattern][]plan.Pattern{"role.a": {"db.x", "db.y"}, "role.b": {"role.a", "db.x", "role.c"}, "role.c": {"db.z"}},
	}
	verdicts := verify.Bindings(reading, []binding.Settings{bind("kv/a"), bind("kv/c"), bind("kv/wrong")})
	for i, want := range [][]plan.Pattern{{"db.x", "db.y", "role.c"}, {"db.z"}, nil} {
		if got := verdicts[i].DependsOn; !slices.Equal(got, want) {
			t.Errorf("binding %d depends on %q, want %q", i, got, want)
		}
	}
}

func TestManyBindingsKeepFewDependencies(t *testing.T) {
	reading := &code.Reading{Dependencies: map[plan.Pattern][]plan.Pattern{}}
	for i := range 50 {
		reading.Dependencies["role.r"] = append(reading.Dependencies["role.r"], plan.Pattern(fmt.Sprint("azurerm_subnet.number_", i)))
	}
	var bindings []binding.Settings
	for i := range 2000 {
		secret := fmt.Sprint("kv/s", i)
		reading.Arguments, bindings = append(reading.Arguments, role(fmt.Sprintf("r[%d]", i), reads(secret))), append(bindings, bind(ref.Secret(secret)))
	}
	kept := verify.Bindings(reading, bindings)[1999].DependsOn
	if stored, _ := json.Marshal(kept); len(kept) == 0 || len(stored) > 100 {
		t.Errorf("each binding keeps %s", stored)
	}
}
