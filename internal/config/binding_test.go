package config_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

// oneBinding fills lines 1 to 4, and can be continued with more of the binding's keys.
const oneBinding = "bindings:\n  - secret: kv-shop/db\n    workspace: orders\n    variable: v\n"

type settings = binding.Settings

func oneBindingSettings() settings {
	return settings{
		Secret: "kv-shop/db", Workspace: "orders", Counter: ref.Counter{Variable: "v"},
		Apply: binding.ApplyGuarded, Targeted: binding.TargetedNever, Debounce: 2 * time.Second,
		HoldTimeout: new(time.Hour), Retries: 4, RetryDelay: 30 * time.Second, MaxRotationsPerDay: 20,
	}
}

func TestBindingSettings(t *testing.T) {
	t.Parallel()
	const policy = "{apply: always, targeted: on_drift, debounce: 0, hold_timeout: 2d, retries: 0, retry_delay: 1s, max_rotations_per_day: 3, verify_code: False}"
	policySet := func(s *settings) {
		s.Apply, s.Targeted, s.Debounce, s.HoldTimeout = binding.ApplyAlways, binding.TargetedOnDrift, 0, new(48*time.Hour)
		s.Retries, s.RetryDelay, s.MaxRotationsPerDay, s.DisregardsCode = 0, time.Second, 3, true
	}
	tests := map[string]struct {
		more string
		want func(*settings)
	}{
		"defaults":               {"defaults: " + policy, policySet},
		"own policy":             {"    <<: " + policy, policySet},
		"binding beats defaults": {"    retries: 1\ndefaults: {retries: 9}", func(s *settings) { s.Retries = 1 }},
		"own key beats merged":   {"    <<: [{retries: 2, debounce: 0}, {debounce: 1s}]\n    retries: 1", func(s *settings) { s.Retries, s.Debounce = 1, 0 }},
		"own key above a merge":  {"    retries: 1\n    <<: {retries: 2}", func(s *settings) { s.Retries = 1 }},
		"manual holds for ever":  {"    apply: manual", func(s *settings) { s.Apply, s.HoldTimeout = binding.ApplyManual, nil }},
		"manual with a timeout":  {"    apply: manual\ndefaults: {hold_timeout: 0}", func(s *settings) { s.Apply, s.HoldTimeout = binding.ApplyManual, new(time.Duration) }},
		"guarded under manual":   {"    apply: guarded\ndefaults: {apply: manual}", func(*settings) {}},
		"verified by itself":     {"    verify_code: true\ndefaults: {verify_code: false}", func(*settings) {}},
		"huge count":             {"    retries: 99999999999999", func(s *settings) { s.Retries = 1<<31 - 1 }},
		"key with a dot":         {"    key: A.b", func(s *settings) { s.Counter.Key = []string{"A.b"} }},
		"numeric key":            {"    key: 007", func(s *settings) { s.Counter.Key = []string{"007"} }},
		"nested key":             {"    key: [db, 1.50, 0x1F, True, no, .inf]", func(s *settings) { s.Counter.Key = strings.Fields("db 1.50 0x1F True no .inf") }},
		"attribute":              {"    attribute: auth[0].revision", func(s *settings) { s.Attribute = "auth[0].revision" }},
		"targeted always": {
			"    targeted: always\n    resources: [a.b]",
			func(s *settings) { s.Targeted, s.Resources = binding.TargetedAlways, []plan.Pattern{"a.b"} },
		},
		"aliases": {
			"    allow_changes: &same [a.b]\n    allow_replace: *same",
			func(s *settings) { s.AllowChanges, s.AllowReplace = []plan.Pattern{"a.b"}, []plan.Pattern{"a.b"} },
		},
		"addresses": {
			"    resources:\n      - module.m[0].data.a.b[\"x.y z\"]\n      - module.m\n      - '*'\n      - '*.a.b[*]'\n      - a.größe_*",
			func(s *settings) {
				s.Resources = []plan.Pattern{`module.m[0].data.a.b["x.y z"]`, "module.m", "*", "*.a.b[*]", "a.größe_*"}
			},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := oneBindingSettings()
			tt.want(&want)
			got := mustLoad(t, folder(t, files{mainFile: oneBinding + tt.more}), nil).Bindings
			want.Own = got[0].Own
			wantEqual(t, []settings{want}, got)
		})
	}
}

func TestUntidyFilesReadLikeACleanOne(t *testing.T) {
	t.Parallel()
	edit := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(oneBinding) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit("\n", "\r\n"))
	must(t, err)
	for name, text := range map[string]string{
		"BOM":                 "\ufeff" + oneBinding,
		"UTF-16":              utf16,
		"CRLF and comments":   edit("\n", " # note\r\n"),
		"Latin-1 comment":     "# caf\xe9\n" + oneBinding,
		"no last line end":    strings.TrimSpace(oneBinding),
		"trailing blanks":     edit("\n", " \t\n\t\n"),
		"spaces in quotes":    edit("kv-shop/db", `" kv-shop / db "`, "orders", "' orders'", ": v\n", ": v\u00a0\n"),
		"no-break spaces":     edit(" ", "\u00a0"),
		"upper case":          edit("kv-shop/db", "KV-Shop/DB"),
		"secret's URL":        edit("kv-shop/db", "https://kv-shop.vault.azure.net/secrets/db/0123"),
		"with organization":   edit("orders", "ACME/orders"),
		"workspace's URL":     edit("orders", "https://app.terraform.io/app/acme/workspaces/orders"),
		"folded text":         edit("orders", ">\n      orders"),
		"document markers":    "%YAML 1.2\n---\n" + oneBinding + "...\n",
		"last empty document": "# top\n---\n" + oneBinding + "---\n# end\n",
		"JSON":                `{"bindings":[{"secret":"kv-shop/db","workspace":"orders","variable":"v"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEqual(t, []settings{oneBindingSettings()}, mustLoad(t, folder(t, files{mainFile: text}), nil).Bindings)
		})
	}
}

func TestDurationsAreReadAsTheyAreShown(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"0s", "1ns", "1.5ms", "10m", "1m30s", "1h", "1h10m", "1h30s", "1d", "1d12h", "400d20s", "106751d"} {
		got := mustLoad(t, folder(t, files{mainFile: oneBinding + "    debounce: " + text}), nil).Bindings[0]
		wantEqual(t, text, phrase.Duration(got.Debounce))
	}
}
