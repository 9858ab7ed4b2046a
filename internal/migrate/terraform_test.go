//go:build full

package migrate

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// One run validates them all: the examples, and random repositories. Each root, migrated or not, is a module of it.
func TestTheRealTerraformAcceptsEachRewrite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var calls strings.Builder
	add := func(name string, all files, roots ...string) {
		all.writeTo(t, filepath.Join(dir, name))
		for i, root := range roots {
			if all[path.Join(root, "main.tf")] != "" {
				calls.WriteString(call(fmt.Sprintf("%s_%d", name, i), "./"+path.Join(name, root)))
			}
		}
	}
	for _, e := range examples(t) {
		for i, roots := range e.runs {
			e.files, _ = e.files.migrated(t, roots...)
			add(fmt.Sprint(e.name, i), e.files, ".", "dev", "prod", "envs/dev", "envs/prod")
		}
	}
	for i, value := range slices.Sorted(maps.Keys(alwaysSecret)) {
		after, _ := passing(value).migrated(t, ".")
		add(fmt.Sprint("value", i), after, ".")
	}
	for seed := range 60 {
		if after, m := repositories.Example(seed).migrated(t, "prod"); len(m.Files) > 0 {
			add(fmt.Sprint("random", seed), after, "dev", "prod")
		}
	}
	files{"main.tf": calls.String()}.writeTo(t, dir)
	work, err := terraform.Init(t.Context(), terraform.Spec{Program: "../../.tools/real/terraform", Providers: "../../.tools/real/providers", Source: dir, Dir: t.TempDir()})
	must(t, err)
	must(t, work.Validate(t.Context()))
}
