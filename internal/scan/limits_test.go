package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/scan"
)

// chain returns locals that each refer to the one before, as @.
func chain(n int, first, next string) string {
	lines := []string{"l0 = " + first}
	for i := range n {
		lines = append(lines, fmt.Sprintf("l%d = %s", i+1, strings.ReplaceAll(next, "@", fmt.Sprint("local.l", i))))
	}
	return block("locals", lines...) + role("r", secretA, fmt.Sprint("local.l", n))
}

func TestWhatCannotBeRead(t *testing.T) {
	t.Parallel()
	typed := `variable "m" { type = map(number) }`
	for name, c := range map[string]struct {
		files   files
		options scan.Options
		want    string
	}{
		"bad syntax":              {files: files{"main.tf": "\nlocals { p = \"" + canary + "\" " + canary + " }"}, want: "main.tf:2: "},
		"bad JSON":                {files: files{"main.tf.json": `{"locals": ` + canary + `}`}, want: "main.tf.json:1: "},
		"a bad module":            {files: files{"main.tf": call("./m"), "m/main.tf": "{"}, want: "main.tf:1: "},
		"a bad list of modules":   {files: files{".terraform/modules/modules.json": canary}, want: `run "terraform get"`},
		"declared twice":          {files: files{"main.tf": `variable "v" {}`}, want: "var.v is also declared at "},
		"an override of nothing":  {files: files{"override.tf": `variable "x" {}`}, want: "var.x is in an override file"},
		"a bad name":              {files: files{"main.tf": `resource "a" "b c" {}`}, want: "name is not valid"},
		"a value of another type": {files: files{"main.tf": typed, "terraform.tfvars": `m = { ` + canary + ` = "` + canary + `" }`}, want: "terraform.tfvars:1: the value does not fit var.m"},
		"a reference in tfvars":   {files: files{"terraform.tfvars": "v = " + canary}, want: "terraform.tfvars:1: Variables not allowed"},
		"--var of another type":   {options: scan.Options{Vars: map[string]string{"v": canary}}, want: "--var v: the value does not fit"},
		"--var that is no HCL":    {files: files{"main.tf": typed}, options: scan.Options{Vars: map[string]string{"m": "{" + canary}}, want: "--var m: the variable's type needs"},
		"--var misspelt":          {options: scan.Options{Vars: map[string]string{"x": canary}}, want: "--var x: the root module in "},
		"a missing --var-file":    {options: scan.Options{VarFiles: []string{"none.tfvars"}}, want: "none.tfvars cannot be read"},

		"a large file":            {files: files{"main.tf": strings.Repeat(" ", 4<<20+1)}, want: "larger than 4 MiB"},
		"brackets":                {files: files{"main.tf": "a = " + strings.Repeat("[", 201)}, want: "nested more than 200 deep"},
		"operators":               {files: files{"main.tf": "a = (" + strings.Repeat("!\n", 201)}, want: "nested more than 200 deep"},
		"brackets in JSON":        {files: files{"main.tf.json": `{"a": ` + strings.Repeat("[", 201)}, want: "nested more than 200 deep"},
		"a module in itself":      {files: files{"main.tf": call("./m"), "m/main.tf": call("../m")}, want: "nested more than 32 deep"},
		"instances":               {files: files{"main.tf": role("r", secretA, "1", "count = 1e30")}, want: "more than 100000 instances"},
		"a long chain":            {files: files{"main.tf": chain(5001, "1", "@")}, want: "more than 5000 levels"},
		"a text that doubles":     {files: files{"main.tf": chain(40, `"xx"`, `"${@}${@}"`)}, want: "elements and bytes"},
		"a list that doubles":     {files: files{"main.tf": chain(40, `"`+strings.Repeat("x", 9999)+`"`, `[@, @]`)}, want: "elements and bytes"},
		"a text that squares":     {files: files{"main.tf": chain(6, `"aaaaaaaaaaaaaaaa"`, `replace(@, "a", @)`)}, want: "steps to evaluate"},
		"a pattern that squares":  {files: files{"main.tf": chain(6, `"aaaaaaaaaaaaaaaa"`, `replace(@, "/a/", @)`)}, want: "steps to evaluate"},
		"a wide format":           {files: files{"main.tf": chain(0, `format("%9999999999s", "")`, "")}, want: "steps to evaluate"},
		"a long separator":        {files: files{"main.tf": chain(1, `format("%99999s", "")`, "join(@, range(999))")}, want: "steps to evaluate"},
		"a huge literal":          {files: files{"main.tf": "a = 1e99999999"}, want: "more than 300 digits"},
		"a huge number in JSON":   {files: files{"main.tf.json": `{"a": 1e-99999999}`}, want: "more than 300 digits"},
		"a huge operand":          {files: files{"main.tf": chain(0, `"1e99999999" + 1`, "")}, want: "more than 300 digits"},
		"a huge argument":         {files: files{"main.tf": chain(0, `floor("1e99999999")`, "")}, want: "more than 300 digits"},
		"a huge number to format": {files: files{"main.tf": chain(0, `format("%d", "1e99999999")`, "")}, want: "more than 300 digits"},
		"a huge number to decode": {files: files{"main.tf": chain(0, `jsondecode("1e99999999")`, "")}, want: "more than 300 digits"},
		"a number that squares":   {files: files{"main.tf": chain(40, "10", "@ * @")}, want: "more than 300 digits"},
		"a deep value":            {files: files{"main.tf": chain(201, "1", "[@]")}, want: "nested more than 200 deep"},
		"a loop in tfvars":        {files: files{"terraform.tfvars": `v = [for v in ["xx"] : ` + strings.Repeat(`[for v in ["${v}${v}"] : `, 40) + "v" + strings.Repeat("]", 41)}, want: "elements and bytes"},
		"many tokens":             {files: files{"main.tf": strings.Repeat("1,", 400_001)}, want: "more than 800000 words"},
		"an open comment":         {files: files{"main.tf": "/* /* /*"}, want: "a comment does not end"},
		"a product that is vast":  {files: files{"main.tf": chain(1, "range(999)", "setproduct(@, @, @)")}, want: "steps to evaluate"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := scan.Read(folder(t, files{"common.tf": common}, c.files), c.options)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), canary) {
				t.Errorf("the error is %v, want %q and no value", err, c.want)
			}
		})
	}
}

// Each of the module's instances is handed the whole map, which must not cost its size each time.
func BenchmarkTwoThousandSecrets(b *testing.B) {
	var entries []string
	for i := range 2000 {
		entries = append(entries, fmt.Sprintf(`s%d = { name = "s%[1]d" }`, i))
	}
	const secrets = `variable "secrets" { type = map(object({ name = string, version = optional(number, 1) })) }` + "\n"
	dir := folder(b, files{
		"common.tf": common, "terraform.tfvars": block("secrets =", entries...),
		"main.tf": secrets + call("./m", "for_each = toset([for s in var.secrets : s.name])", "secrets = var.secrets", "key = each.key", "vault = local.vault"),
		"m/main.tf": secrets + "variable \"key\" {}\nvariable \"vault\" {}\n" + role("r", secretA, "var.secrets[var.key].version") +
			block(`ephemeral "azurerm_key_vault_secret" "a"`, "name = lookup(var.secrets, var.key).name", "key_vault_id = var.vault"),
	})
	for b.Loop() {
		report, err := scan.Read(dir, scan.Options{})
		must(b, err)
		wantEqual(b, 2000, len(report.Bindings))
	}
}
