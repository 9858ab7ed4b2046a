package scan_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wobump/wobump/internal/scan"
)

var roleModule = `variable "password" { ephemeral = true }
` + block(`variable "n"`, "type = string", "default = 1", "nullable = false") + role("r", "var.password", "var.n")

func call(source string, lines ...string) string {
	return block(`module "m"`, append([]string{`source = "` + source + `"`}, lines...)...)
}

func TestInstances(t *testing.T) {
	const secrets = `variable "secrets" {
  type    = map(object({ name = string, version = optional(number, 1), enabled = optional(bool, true) }))
  default = {}
}
ephemeral "azurerm_key_vault_secret" "each" {
  for_each     = var.secrets
  name         = each.value.name
  key_vault_id = local.vault
}
`
	each := secrets + role("r", "ephemeral.azurerm_key_vault_secret.each[each.key].value", "each.value.version", "for_each = { for k, s in var.secrets : k => s if s.enabled }")
	run(t, map[string]scenario{
		"for_each": {
			main: each, more: files{"prod.auto.tfvars": `secrets = { x = { name = "one" }, y = { name = "two", version = 4 }, z = { name = "off", enabled = false } }`},
			want: []string{`one -> secrets["x"]["version"] role.r["x"]`, `two -> secrets["y"]["version"] role.r["y"]`},
		},
		"over a set of names": {
			main: role("r", "{ x = "+secretA+", y = "+secretB+" }[each.key]", "var.m[each.value]", "for_each = var.names") + `variable "m" {}` + "\n" +
				block(`variable "names"`, "type = set(string)", `default = ["x", "y"]`),
			want: []string{`a -> m["x"] role.r["x"]`, `b -> m["y"] role.r["y"]`},
		},
		"none by default": {main: each, want: []string{"main.tf:13 no_instances"}, says: "var.secrets"},
		"none, as given":  {main: each, options: scan.Options{Vars: map[string]string{"secrets": "{}"}}},
		"no module by default": {
			main: call("./m", "count = var.on ? 1 : 0") + `variable "on" { default = false }`, more: files{"m/main.tf": roleModule},
			want: []string{"main.tf:3 no_instances"},
		},
		"over another block": {
			main: role("r", "each.value.value", "var.v", "for_each = { x = ephemeral.azurerm_key_vault_secret.b }"),
			want: []string{`b -> v role.r["x"]`},
		},
		"count": {
			main: role("r", "["+secretA+", "+secretB+"][count.index]", "[var.v, var.w][count.index]", "count = 2"),
			want: []string{"a -> v role.r[0]", "b -> w role.r[1]"},
		},
		"a call is made anew wherever it has an iterator": {
			main: role("r", secretA, "merge({ x = var.v }, { y = var.w })[keys({ (each.key) = 1 })[0]]", `for_each = toset(["x", "y"])`) +
				role("s", secretA, `one([for k in ["x", "y"] : values({ (k) = var.m[lower(k)] })[0] if k == each.key])`, `for_each = toset(["x", "y"])`) + `variable "m" {}`,
			want: []string{`a -> m["x"] role.s["x"]`, `a -> m["y"] role.s["y"]`, `a -> v role.r["x"]`, `a -> w role.r["y"]`},
		},
		"an unknown count": {main: role("r", secretA, "var.v", "count = var.w"), want: []string{"main.tf:4 unknown_instances"}, says: "--var w=VALUE"},
		"an unknown for_each still shows faults": {
			main: role("r", secretA, "1", "for_each = data.x.y.names") + `data "x" "y" {}`,
			want: []string{"main.tf:3 version_hard_coded", "main.tf:4 unknown_instances"}, says: "data.x.y.names is known only during a run",
		},
		"one finding for many": {main: role("r", secretA, "1", "count = 3"), want: []string{"main.tf:3 version_hard_coded"}, says: "[role.r[0] role.r[1] role.r[2]]"},
	})
}

func TestModules(t *testing.T) {
	password, local := "password = "+secretA, files{"m/main.tf": roleModule}
	installed := files{
		".terraform/modules/modules.json":  `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "m", "Source": "acme/db/azurerm", "Dir": ".terraform/modules/m"}]}`,
		".terraform/modules/m/main.tf":     `variable "o" { type = object({ p = string, n = optional(number) }) }` + "\n" + call("./sub", "password = var.o.p", "n = var.o.n"),
		".terraform/modules/m/sub/main.tf": roleModule,
	}
	run(t, map[string]scenario{
		"local":              {main: call("./m", password, "n = var.v"), more: local, want: []string{"a -> v module.m.role.r"}},
		"a constant":         {main: call("./m", password, "n = 2"), more: local, want: []string{"main.tf:4 version_hard_coded"}},
		"its default":        {main: call("./m", password), more: local, want: []string{"main.tf:1 version_hard_coded"}, says: "pass it as n"},
		"null for a default": {main: call("./m", password, "n = null"), more: local, want: []string{"main.tf:1 version_hard_coded"}, says: "pass it as n"},
		"installed":          {main: call("acme/db/azurerm", "o = { p = "+secretB+", n = var.w }"), more: installed, want: []string{"b -> w module.m.module.m.role.r"}},
		"not installed":      {main: call("acme/db/azurerm"), want: []string{"main.tf:2 module_missing"}, says: "terraform get"},
		"no such folder":     {main: call("./nowhere"), want: []string{"main.tf:2 module_missing"}, says: "correct the module's source"},
		"a source from a variable and a local": {
			main: call("${local.dir}/m", password, "n = var.v") + `variable "dir" { default = "." }` + "\nlocals { dir = var.dir }", more: local,
			want: []string{"a -> v module.m.role.r"},
		},
		"an unknown source": {main: call("${var.dir}/m") + `variable "dir" {}`, want: []string{"main.tf:2 module_missing"}, says: "--var dir=VALUE"},
		"a missing module's output": {
			main: call("acme/db/azurerm") + role("r", "module.m.password", "var.v"),
			want: []string{"main.tf:2 module_missing", "main.tf:5 unknown_value"},
		},
		"outputs, in both directions": {
			main: call("./m", "for_each = toset([\"x\"])", "password = module.other.out", "n = merge(module.other, {}).n") +
				block(`module "other"`, `source = "./other"`, "in = "+secretB, "n = var.v", `back = module.m["x"].id`),
			more: files{
				"m/main.tf":     roleModule + `output "id" { value = role.r.id }`,
				"other/main.tf": "variable \"in\" {}\nvariable \"n\" {}\nvariable \"back\" {}\n" + `output "out" { value = var.in }` + "\n" + `output "n" { value = var.n }`,
			},
			want: []string{`b -> v module.m["x"].role.r`},
		},
		"a sensitive input": {
			main: call("./m", password, "n = var.v"), more: files{"m/main.tf": roleModule, "m/override.tf": `variable "n" { sensitive = true }`},
			want: []string{"main.tf:2 counter_sensitive"},
		},
		"a set mixes its elements up": {
			main: call("./m", "all = [{ p = "+secretA+", n = var.v }, { p = "+secretB+", n = var.w }]"),
			more: files{"m/main.tf": role("r", "tolist(var.all)[0].p", "tolist(var.all)[0].n") + `variable "all" { type = set(object({ p = string, n = number })) }`},
			want: []string{"main.tf:2 unknown_value", "main.tf:3 unknown_version"},
		},
	})
}

func TestFiles(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(role("r", secretA, "var.v"))
	must(t, err)
	const asJSON = `{
  "//": "a comment",
  "variable": {"m": {"type": "map(object({n = optional(number, 1)}))", "default": {"${x}": {}}}},
  "locals": {"secret": "${` + secretB + `}"},
  "resource": {"k": {
    "r": {"for_each": "${var.m}", "auth": [{"key_wo": "${local.secret}", "key_wo_version": "${each.value.n}"}]},
    "s": {"dynamic": {"user": {"for_each": ["${var.v}"], "content": {"key_wo": "${` + secretA + `}", "key_wo_version": "${user.value}"}}}},
    "t": {"key_wo": "${local.secret}", "key_wo_version": "${var.w}", "lifecycle": {"ignore_changes": ["key_wo_version"]}},
    "u": {"key_wo": "${local.secret}", "key_wo_version": 1}
  }}
}`
	run(t, map[string]scenario{
		"JSON": {
			more: files{"main.tf.json": "\ufeff" + asJSON},
			want: []string{`b -> m["${x}"]["n"] k.r["$${x}"]`, "a -> v k.s", "main.tf.json:8 version_ignored", "main.tf.json:9 version_hard_coded"},
		},
		"a BOM and CRLF":    {main: "\ufeff" + strings.ReplaceAll(role("r", secretA, "1"), "\n", "\r\n"), want: []string{"main.tf:3 version_hard_coded"}},
		"UTF-16":            {main: utf16, want: []string{"a -> v role.r"}},
		"an editor's files": {more: files{".#main.tf": "{", "main.tf~": "{", "sub/main.tf": "{"}},
		"OpenTofu's files": {
			main: call("./m"), more: files{"main.tofu": role("r", secretA, "var.v"), "m/main.tf": "", "m/x.tofu.json": "{}", "unused/y.tofu": ""},
			want: []string{"x.tofu.json:0 file_skipped", "main.tofu:0 file_skipped"},
		},
		"overrides come last": {
			main: role("r", "local.p", "1") + "locals { p = " + secretA + " }",
			more: files{
				"a_override.tf":    `resource "role" "r" { password_wo_version = var.v }` + "\nlocals { p = " + secretB + " }",
				"override.tf.json": `{"resource": {"role": {"r": {"password_wo_version": "${var.w}"}}}}`,
			},
			want: []string{"b -> w role.r"},
		},
		"an override replaces blocks, and merges lifecycle": {
			main: role("r", secretA, "var.v", "lifecycle { ignore_changes = [password_wo_version] }", block("auth", "key_wo = "+secretA, "key_wo_version = 1")),
			more: files{"override.tf": block(`resource "role" "r"`, "lifecycle { prevent_destroy = true }", block("auth", "key_wo = "+secretB, "key_wo_version = var.w"))},
			want: []string{"b -> w role.r", "main.tf:4 version_ignored"},
		},
	})
}
