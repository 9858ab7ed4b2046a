//go:build full

package scan_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/sim/terraform"
)

func TestTheRealTerraformPlansTheDependencies(t *testing.T) {
	t.Parallel()
	const inputs = "variable \"v\" { default = 3 }\nvariable \"w\" { default = 5 }\nlocals { p = \"\" }\n"
	for name, c := range dependencyCases() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			verdict := c.verdict(t)
			work, err := terraform.Init(t.Context(), terraform.Spec{
				Program: "../../.tools/real/terraform", Providers: "../../.tools/real/providers", Dir: t.TempDir(),
				Source: folder(t, dependencyFiles, c.more, files{"main.tf": c.main, "p.tf": inputs}),
			})
			must(t, err)
			planned := func(targets []string) (addresses []string) {
				saved, err := work.Plan(t.Context(), terraform.Request{Name: "plan", Targets: targets})
				must(t, err)
				var shown struct {
					Changes []struct{ Address, Mode string } `json:"resource_changes"`
				}
				must(t, json.Unmarshal(saved.JSON, &shown))
				for _, change := range shown.Changes {
					if change.Mode == "managed" {
						addresses = append(addresses, change.Address)
					}
				}
				return addresses
			}
			// One instance brings along every instance of what it depends on, also in the other instances of its module.
			targets := verdict.Resources[:1]
			predicted := slices.DeleteFunc(planned(nil), func(address string) bool {
				covers := func(p plan.Pattern) bool { return p.CoversAny([]string{address}) }
				return !slices.Contains(targets, address) && !slices.ContainsFunc(verdict.DependsOn, covers)
			})
			wantEqual(t, planned(targets), predicted)
		})
	}
}
