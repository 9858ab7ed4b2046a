package scan_test

import (
	"strings"
	"testing"
)

// inputs go with the expressions below.
const inputs = `
variable "n" { default = 7 }
variable "text" { default = "8" }
variable "none" {
  type    = number
  default = null
}
variable "m" {
  type    = map(number)
  default = { a = 11, b = 12 }
}
variable "o" {
  type    = map(object({ name = optional(string, "x"), version = optional(number, 13) }))
  default = { a = {} }
}
variable "on" { default = true }
`

// unchanged are expressions that hand a counter on. The real Terraform confirms each.
var unchanged = map[string]string{
	`var.n`:                                               `n`,
	`(("${var.n}"))`:                                      `n`,
	`tostring(var.n)`:                                     `n`,
	`tonumber(var.text)`:                                  `text`,
	`var.m.a`:                                             `m["a"]`,
	`var.m[lower("B")]`:                                   `m["b"]`,
	`var.o["a"].version`:                                  `o["a"]["version"]`,
	`lookup(var.m, "b", 1)`:                               `m["b"]`,
	`lookup(var.m, "c", var.n)`:                           `n`,
	`coalesce(var.none, var.n, var.m.a)`:                  `n`,
	`coalesce("", var.text)`:                              `text`,
	`try(var.m.c, var.m.b, var.n)`:                        `m["b"]`,
	`merge({ a = 1, c = 2 }, var.m).a`:                    `m["a"]`,
	`merge(var.m, { a = var.n }).a`:                       `n`,
	`merge([var.m, null, { c = 1 }]...).b`:                `m["b"]`,
	`var.on ? var.n : var.m.a`:                            `n`,
	`!var.on ? var.n : var.m.a`:                           `m["a"]`,
	`var.n != null ? var.n : 1`:                           `n`,
	`var.n > 0 && var.on ? var.n : null`:                  `n`,
	`can(var.m.a) ? var.m.a : 1`:                          `m["a"]`,
	`length(var.m) == 2 ? var.m.a : 1`:                    `m["a"]`,
	`contains(keys(var.m), "a") ? var.m.a : 1`:            `m["a"]`,
	`{ for k, v in var.m : upper(k) => v }.B`:             `m["b"]`,
	`[for k, v in var.m : v if k != "a"][0]`:              `m["b"]`,
	`{ for k, v in var.m : "all" => v... }.all[1]`:        `m["b"]`,
	`one(values(var.o)[*].version)`:                       `o["a"]["version"]`,
	`one(var.n[*])`:                                       `n`,
	`flatten([[var.n], values(var.m)])[2]`:                `m["b"]`,
	`element(concat([var.n], values(var.m)), 4)`:          `m["a"]`,
	`reverse(slice(values(var.m), 0, 2))[0]`:              `m["b"]`,
	`zipmap(["x", "y"], values(var.m)).y`:                 `m["b"]`,
	`tomap({ x = var.n, y = var.text }).x`:                `n`,
	`tolist([var.n, var.m.a])[1]`:                         `m["a"]`,
	`setproduct(["x"], [var.n, var.m.a])[1][1]`:           `m["a"]`,
	`nonsensitive(sensitive(var.n))`:                      `n`,
	`var.m[replace("x1", "/x\\d/", "a")]`:                 `m["a"]`,
	`var.m[replace("/", "/", "b")]`:                       `m["b"]`,
	`var.m[basename("x/b")]`:                              `m["b"]`,
	`var.m[alltrue([true, null]) ? "a" : "b"]`:            `m["b"]`,
	`var.m[anytrue([startswith("ab", "a")]) ? "a" : "b"]`: `m["a"]`,
	`var.m["%{if var.on}a%{else}b%{endif}"]`:              `m["a"]`,
	`var.m["%{for x in ["b"]}${x}%{endfor}"]`:             `m["b"]`,
}

func TestACounterIsFollowed(t *testing.T) {
	scenarios := map[string]scenario{}
	for expr, counter := range unchanged {
		scenarios[expr] = scenario{main: role("r", secretA, expr) + inputs, want: []string{"a -> " + counter + " role.r"}}
	}
	run(t, scenarios)
}

func TestACounterWithoutAValueIsFollowed(t *testing.T) {
	scenarios := map[string]scenario{}
	for expr, counter := range map[string]string{
		`tostring(var.v)`:            `v`,
		`var.v == null ? 1 : var.v`:  `v`,
		`coalesce(var.v, var.w)`:     `v`,
		`var.any ? var.v : var.v`:    `v`,
		`var.any.a["b c"]`:           `any["a"]["b c"]`,
		`lookup(var.any, "a", 1)`:    `any["a"]`,
		`try(var.any.a, {}.b, null)`: `any["a"]`,
		`merge({ a = var.v }, {}).a`: `v`,
		`element([var.w, var.v], 1)`: `v`,
		`[for x in [var.v] : x][0]`:  `v`,
	} {
		scenarios[expr] = scenario{main: role("r", secretA, expr) + `variable "any" {}`, want: []string{"a -> " + counter + " role.r"}}
	}
	run(t, scenarios)
}

func TestWhatIsNotTheCounterDoesNotPassForIt(t *testing.T) {
	const more = inputs + `
variable "any" {}
variable "list" { default = [1] }
variable "word" { default = "` + canary + `" }
variable "fleeting" { ephemeral = true }
resource "time_rotating" "t" {}
resource "terraform_data" "copy" { input = var.v }
locals {
  ping = local.pong
  pong = local.ping
}`
	scenarios := map[string]scenario{}
	for expr, want := range map[string]string{
		`1`:                                   "version_hard_coded: is hard-coded",
		`"` + canary + `"`:                    "version_hard_coded: is hard-coded",
		`merge(var.m, { a = 11 }).a`:          "version_hard_coded: is hard-coded",
		`var.on ? 7 : var.n`:                  "version_hard_coded: is hard-coded",
		`lookup(var.m, "c", 1)`:               "version_hard_coded: because var.m.c has no value",
		`try(var.m["c"], 1)`:                  "version_hard_coded: because var.m.c has no value",
		`coalesce(var.none, 1)`:               "version_hard_coded: because var.none has no value",
		`null`:                                "version_missing: is null",
		`var.n + 0`:                           "version_computed: arithmetic",
		`var.v * 1`:                           "version_computed: arithmetic",
		`-(-var.v)`:                           "version_computed: arithmetic",
		`"v${var.v}"`:                         "version_computed: a template",
		`"${""}${var.n}"`:                     "version_computed: a template",
		`min(var.n, 100)`:                     "version_computed: the function min",
		`length(var.m)`:                       "version_computed: the function length",
		`jsondecode(jsonencode(var.m)).a`:     "version_computed: the function json",
		`parseint(sha1(var.word), 16) % 1000`: "version_computed: a hash",
		`formatdate("YYYY", plantimestamp())`: "version_computed: a clock",
		`time_rotating.t.unix`:                "version_computed: a clock",
		`terraform_data.copy.output`:          "version_computed: terraform_data.copy.output",
		`tolist(toset([var.n, var.m.a]))[0]`:  "version_computed: a set",
		`var.n < 9 ? var.n : 9`:               "counter_unusable: also decides",
		`[for x in [var.n] : x if x != 8][0]`: "counter_unusable: also decides",
		`try([for x in [1] : var.v if var.n > 7][0], var.n)`: "counter_unusable: also decides",
		`var.list[0]`:                                  "counter_unusable: is in a list",
		`var.any[0]`:                                   "counter_unusable: is in a list",
		`var.any[" a"]`:                                "counter_unusable: cannot name",
		`var.word`:                                     "counter_unusable: not a whole number",
		`var.fleeting`:                                 "counter_unusable: is ephemeral",
		`sensitive(var.m).a`:                           "counter_sensitive: keep var.m.a out",
		`var.any ? var.v : var.w`:                      "unknown_version: add --var any=VALUE, or",
		`var.m[var.any]`:                               "unknown_version: add --var any=VALUE, or",
		`merge(var.m, var.any).a`:                      "unknown_version: add --var any=VALUE, or",
		`try(var.any.a, var.v)`:                        "unknown_version: the choice at",
		`lookup(var.any, "a", var.n)`:                  "unknown_version: the choice at",
		`flatten([var.any])[0]`:                        "unknown_version: the result of flatten",
		`[for x in var.any : x][0]`:                    "unknown_version: the elements at",
		`var.any == "" ? var.w : var.v`:                "unknown_version: the condition at",
		`try(var.any.a, null) != null ? var.v : var.w`: "unknown_version: the condition at",
		`fileexists("x") ? var.v : var.w`:              "unknown_version: does not evaluate the function fileexists",
		`var.m.c`:                                      "unknown_version: Invalid index",
		`try(local.ping, var.v)`:                       "unknown_version: refers to itself",
	} {
		reason, says, _ := strings.Cut(want, ": ")
		scenarios[expr] = scenario{main: role("r", secretA, expr) + more, want: []string{"main.tf:3 " + reason}, says: says}
	}
	run(t, scenarios)
}

func TestVersionAttributes(t *testing.T) {
	ignoring := func(what string) string { return block("lifecycle", "ignore_changes = "+what) }
	nested := block("auth", "secret_wo = "+secretA, "secret_wo_version = var.v")
	run(t, map[string]scenario{
		"a revision": {
			main: block(`resource "k" "r"`, "data_wo = { x = "+secretA+", y = base64encode("+secretB+") }", "data_wo_revision = var.v"),
			want: []string{"a -> v k.r", "b -> v k.r"},
		},
		"in a block":            {main: block(`resource "k" "r"`, nested), want: []string{"a -> v k.r"}},
		"in a nested attribute": {main: block(`resource "k" "r"`, "users = [{ key_wo = "+secretA+", key_wo_version = var.v }]"), want: []string{"a -> v k.r"}},
		"one for several arguments": {
			main: block(`resource "k" "r"`, "id_wo = "+secretA, "key_wo = "+secretB, "credentials_wo_version = var.v"),
			want: []string{"a -> v k.r", "b -> v k.r"},
		},
		"two side by side": {
			main: role("r", secretA, "var.v", "token_wo = "+secretB, "token_wo_version = var.w"),
			want: []string{"a -> v role.r", "b -> w role.r"},
		},
		"in a dynamic block": {
			main: block(`resource "k" "r"`, block(`dynamic "user"`, "for_each = { x = ["+secretA+", var.v], y = ["+secretB+", var.w] }", "iterator = it",
				block("content", "key_wo = it.value[0]", "key_wo_version = it.value[1]"))),
			want: []string{"a -> v k.r", "b -> w k.r"},
		},
		"in a dynamic block that may be empty": {
			main: block(`resource "k" "r"`, block(`dynamic "user"`, "for_each = range(var.w)", block("content", nested))),
			want: []string{"main.tf:3 unknown_instances"}, says: "--var w=VALUE",
		},
		"from another resource's": {
			main: role("r", secretA, "var.v") + role("s", secretA, "role.r.password_wo_version"),
			want: []string{"a -> v role.r role.s"},
		},
		"from one that ignores it": {
			main: role("s", secretA, "role.r.password_wo_version") + role("r", secretA, "var.v", ignoring("all")),
			want: []string{"main.tf:3 version_computed", "main.tf:9 version_ignored"},
		},
		"unused":               {main: role("r", "null", "null")},
		"missing":              {main: block(`resource "role" "r"`, "password_wo = "+secretA), want: []string{"main.tf:2 version_missing"}, says: "add password_wo_version"},
		"ignored":              {main: role("r", secretA, "var.v", ignoring("[name, password_wo_version]")), want: []string{"main.tf:5 version_ignored"}},
		"ignored in quotes":    {main: role("r", secretA, "var.v", ignoring(`["password_wo_version"]`)), want: []string{"main.tf:5 version_ignored"}},
		"its block is ignored": {main: block(`resource "k" "r"`, ignoring("[auth[0]]"), nested), want: []string{"main.tf:3 version_ignored"}},
		"others are ignored":   {main: block(`resource "k" "r"`, ignoring("[auth[1], auth[0].secret_wo, zone]"), nested), want: []string{"a -> v k.r"}},
		"a constant elsewhere": {main: role("r", secretA, "local.n") + "locals { n = 1 }", want: []string{"main.tf:5 version_hard_coded"}},
		"a sensitive variable": {
			main: block(`variable "s"`, "sensitive = true") + role("r", secretA, "var.s.version"),
			want: []string{"main.tf:1 counter_sensitive"},
		},
	})
}

func TestAzAPI(t *testing.T) {
	resource := func(versions string) string {
		return block(`resource "azapi_resource" "r"`,
			`sensitive_body = { p = { login = `+secretA+`, keys = [{ v = "`+canary+`" }, { v = `+secretB+` }] } }`, "sensitive_body_version = "+versions)
	}
	run(t, map[string]scenario{
		"each path to its own secret": {main: resource(`{ "p.login" = var.v, "p.keys[1].v" = var.w }`), want: []string{"a -> v azapi_resource.r", "b -> w azapi_resource.r"}},
		"a path to several":           {main: resource(`{ p = var.v }`), want: []string{"a -> v azapi_resource.r", "b -> v azapi_resource.r"}},
		"a secret without a path": {
			main: resource(`{ "p.login" = var.v, "p.keys" = null }`),
			want: []string{"a -> v azapi_resource.r", "main.tf:2 version_missing"}, says: "sensitive_body.p.keys.1.v has no *_wo_version",
		},
		"a path to a constant": {main: resource(`{ p = var.v, "p.keys[0]" = var.w }`), want: []string{"a -> v azapi_resource.r", "b -> v azapi_resource.r", "main.tf:2 value_not_from_vault"}},
		"a misspelt path":      {main: resource(`{ "p.logon" = var.v, "p.keys" = var.w }`), want: []string{"b -> w azapi_resource.r", "main.tf:2 unknown_value", "main.tf:2 version_missing"}},
		"a filter":             {main: resource(`{ p = var.v, "p.keys[?v=='a'].v" = var.w }`), want: []string{"a -> v azapi_resource.r", "b -> v azapi_resource.r", "main.tf:2 unknown_value"}},
		"unknown paths":        {main: resource(`var.any`) + `variable "any" {}`, want: []string{"main.tf:3 unknown_version"}},
		"nothing of wobump's":  {main: block(`resource "azapi_resource" "r"`, `sensitive_body = { p = "`+canary+`" }`)},
	})
}
