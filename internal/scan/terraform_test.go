//go:build full

package scan_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// Scan reads the code's values. Terraform then plans with every counter raised, and each binding's
// resources must get its counter's new number, at the very addresses that scan gave.
func TestTheRealTerraformAgrees(t *testing.T) {
	t.Parallel()
	raised := map[string]string{`n`: "107", `text`: "108", `m["a"]`: "111", `m["b"]`: "112", `o["a"]["version"]`: "113"}
	variables := []terraform.Variable{
		{Key: "n", Value: "107", HCL: true},
		{Key: "text", Value: "108"},
		{Key: "m", Value: "{a = 111, b = 112}", HCL: true},
		{Key: "o", Value: "{a = {version = 113}}", HCL: true},
	}
	var cases []string
	for _, expr := range slices.Sorted(maps.Keys(unchanged)) {
		// With the expression as its key, an address has every kind of character that needs escaping.
		key := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(expr))
		cases = append(cases, key+" = "+expr)
	}
	code := files{
		"main.tf": inputs + block("locals", block("cases =", cases...)) + call("./m", "for_each = local.cases", "password = local.p", "n = each.value"),
		"m/main.tf": "variable \"password\" {}\nvariable \"n\" {}\n" +
			block(`resource "terraform_data" "r"`, "count = 1", "input = { password_wo = var.password, password_wo_version = tostring(var.n) }"),
	}
	report := read(t, folder(t, code, files{"common.tf": common, "p.tf": "locals { p = " + secretA + " }"}), scan.Options{})
	want := map[string]string{}
	for i, b := range report.Bindings {
		for _, address := range b.Resources {
			want[address] = raised[report.Counters[i].String()]
		}
	}
	wantEqual(t, len(unchanged), len(want))

	work, err := terraform.Init(t.Context(), terraform.Spec{
		Program: "../../.tools/real/terraform", Providers: "../../.tools/real/providers", Source: folder(t, code, files{"p.tf": `locals { p = "" }`}), Dir: t.TempDir(),
	})
	must(t, err)
	planned, err := work.Plan(t.Context(), terraform.Request{Name: "raised", Variables: variables})
	must(t, err)
	var plan struct {
		Changes []struct {
			Address string
			Change  struct {
				After struct{ Input map[string]string }
			}
		} `json:"resource_changes"`
	}
	must(t, json.Unmarshal(planned.JSON, &plan))
	got := map[string]string{}
	for _, c := range plan.Changes {
		got[c.Address] = c.Change.After.Input["password_wo_version"]
	}
	wantEqual(t, want, got)
}
