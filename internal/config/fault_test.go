package config_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/config"
)

// wantFaults checks that the faults are exactly those wanted, in order. Each is given by its start,
// and by later parts after "…". The main file's name is left off.
func wantFaults(t *testing.T, dir string, changes env, want ...string) {
	t.Helper()
	cfg, err := load(dir, config.Flags{}, changes)
	faults, ok := errors.AsType[config.Faults](err)
	if !ok || cfg != nil {
		t.Fatalf("Load = %+v, %v; want faults", cfg, err)
	}
	report := strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
	lines := strings.Split(report, "\n")
	if len(lines) != len(want) || strings.Contains(report, planted) {
		t.Fatalf("got:\n%s\nwant, without the planted value:\n%s", report, strings.Join(want, "\n"))
	}
	for i, line := range lines {
		parts := strings.Split(want[i], "…")
		matches := strings.HasPrefix(strings.TrimPrefix(line, mainFile+":"), parts[0])
		for _, part := range parts[1:] {
			matches = matches && strings.Contains(line, part)
		}
		if !matches || faults[i].Cause == "" || faults[i].Remedy == "" {
			t.Errorf("got  %s\nwant %s", line, want[i])
		}
	}
}

// wantOneFaultEach takes main files, less their common start, and the fault of each.
func wantOneFaultEach(t *testing.T, start string, tests map[string]string) {
	t.Helper()
	for text, want := range tests {
		t.Run(strings.ReplaceAll(fmt.Sprintf("%.40s", text), planted, "x"), func(t *testing.T) {
			t.Parallel()
			wantFaults(t, folder(t, files{mainFile: start + text, "empty": "\n", "key": baseEnv["TOKEN_A"]}), nil, want)
		})
	}
}

func TestServerFaults(t *testing.T) {
	t.Parallel()
	wantOneFaultEach(t, "", map[string]string{
		"sweep_intervall: 1m":                            "1: sweep_intervall: unknown key; did you mean sweep_interval?",
		"terraform:\n  maxRuns: 1":                       "2: terraform.maxRuns: unknown key; did you mean max_runs?",
		"terraform: {org: acme}":                         "1: terraform.org: unknown key; did you mean organization?",
		"server:\n  port: 1":                             "1: server: unknown key…the keys here are api, azure,",
		"hunter2: 1":                                     "1: (key): unknown key",
		"log: debug":                                     "1: log: the value has the wrong type…format, level",
		"log: {level: hunter2}":                          "1: log.level: …debug, info, warn or error",
		"listen: 8080":                                   `1: listen: the value has the wrong type; write text, such as ":8080"`,
		"listen: hunter2":                                "1: listen: the value is not a host and a port",
		"listen: a:70000":                                "1: listen: the value is not a host and a port",
		"listen:":                                        "1: listen: the value is missing",
		"database: ''":                                   "1: database: the value is empty",
		"database: mysql://me:hunter2@db/wobump":         "1: database: the value is neither a file nor a postgres:// URL",
		"database: host=db password=hunter2":             "1: database: the value is neither a file nor a postgres:// URL",
		"database: .":                                    "1: database: the path is a folder",
		"database: hunter2/":                             "1: database: the path is a folder",
		"database: hunter2/a.db":                         "1: database: the file's folder does not exist",
		"database: key/a.db":                             "1: database: the file's folder does not exist",
		"database: ':memory:'":                           "1: database: a database in memory",
		"database: ~/hunter2.db":                         "1: database: ~ is not expanded",
		"ca_file: ~/hunter2":                             "1: ca_file: ~ is not expanded",
		"ca_file: hunter2":                               "1: ca_file: the file cannot be read",
		"ca_file: empty":                                 "1: ca_file: the file holds no PEM certificate",
		"sweep_interval: 0":                              "1: sweep_interval: the duration must be above zero",
		"check_interval: 0s":                             "1: check_interval: the duration must be above zero",
		"retention: 0d":                                  "1: retention: the duration must be above zero",
		"retention: 400":                                 "1: retention: the value is not a duration",
		"retention: 999999d":                             "1: retention: the value is not a duration",
		"retention: hunter2":                             "1: retention: the value is not a duration",
		"terraform: {poll_interval: 0}":                  "1: terraform.poll_interval: the duration must be above zero",
		"terraform: {rate_limit: 0}":                     "1: terraform.rate_limit: …above 0",
		"terraform: {rate_limit: .inf}":                  "1: terraform.rate_limit: …write a number",
		"terraform: {max_runs: 1.5}":                     "1: terraform.max_runs: …a whole number",
		"terraform: {max_runs: 0}":                       "1: terraform.max_runs: …1 or more",
		"terraform: {full_plans: yes}":                   "1: terraform.full_plans: …true or false",
		"terraform: {address: 'http://tfe.example'}":     "1: terraform.address: the value is not an https URL",
		"terraform: {address: tfe.example}":              "1: terraform.address: the value is not an https URL",
		"terraform: {address: 'https://a/api/v2'}":       "1: terraform.address: the URL has a path",
		"terraform: {address: 'https://me:hunter2@tfe'}": "1: terraform.address: …a user",
		"azure: {credential: default}":                   "1: azure.credential: …environment, managed-identity or azure-cli",
		"defaults: {debounce: -1s}":                      "1: defaults.debounce: the duration is negative",
		"defaults: {retries: -1}":                        "1: defaults.retries: …0 or more",
		"defaults: {verify_code: no}":                    "1: defaults.verify_code: …true or false",
		"terraform: {workspaces: }":                      `1: terraform.workspaces: the value is missing…such as ["*"]`,
		"terraform: {workspaces: prod}":                  "1: terraform.workspaces: …write a list",
		"terraform: {workspaces: [a, hunter2.*]}":        "1: terraform.workspaces[1]: it is not a workspace",
		"terraform: {workspaces: [hunter2/*]}":           "1: terraform.workspaces[0]: it is not in the organization",
		"ignore_uses: [sandbox]":                         "1: ignore_uses[0]: the value has the wrong type…address, workspace",
		"ignore_uses: [{address: a.b}]":                  "1: ignore_uses[0].workspace: the key is missing",
		"ignore_uses: [{workspace: 'a?'}]":               "1: ignore_uses[0].workspace: it is not a workspace",
		"ignore_uses: [{workspace: a, address: ''}]":     "1: ignore_uses[0].address: the value is not the address",
	})
}

func TestCredentialFaults(t *testing.T) {
	t.Parallel()
	const (
		inline = "…must not be written in the configuration; use {env: NAME} or {file: PATH}"
		board  = "api:\n  tokens:\n    - {name: board, role: viewer, env: TOKEN_A}\n"
	)
	wantOneFaultEach(t, "", map[string]string{
		"terraform: {token: hunter2}":                             "1: terraform.token: " + inline,
		"webhook: {tokens: [hunter2]}":                            "1: webhook.tokens[0]: " + inline,
		"api: {tokens: [hunter2]}":                                "1: api.tokens[0]: …must not be written…put env or file directly on the entry",
		"webhook: {tokens: hunter2}":                              `1: webhook.tokens: …a list, such as [{"env":`,
		"terraform: {token: {env: TFE_TOKEN, value: hunter2}}":    "1: terraform.token.(key): " + inline,
		"terraform: {token: {}}":                                  "1: terraform.token: …exactly one of env and file",
		"terraform: {token: {env: TOKEN_A, file: key}}":           "1: terraform.token: …exactly one of env and file",
		"terraform: {token: {env: $TFE_TOKEN}}":                   "1: terraform.token.env: …without $",
		"terraform: {token: {env: hunter2}}":                      "1: terraform.token: the environment variable is not set",
		"terraform: {token: {env: OTHER_TOKEN}}":                  "1: terraform.token: the environment variable OTHER_TOKEN is not set",
		"terraform: {token: {file: hunter2}}":                     "1: terraform.token: the credential's file cannot be used",
		"terraform: {token: {file: empty}}":                       "1: terraform.token: …it is empty",
		"terraform: {token: {file: ''}}":                          "1: terraform.token.file: the value is empty",
		"webhook: {tokens: [{env: TFE_TOKEN}]}":                   "1: webhook.tokens[0]: …same value as terraform.token",
		"webhook: {tokens: [{env: TOKEN_A}, {file: key}]}":        "1: webhook.tokens[1]: …same value as webhook.tokens[0]",
		board + "webhook: {tokens: [{file: key}]}":                "3: api.tokens[0]: …same value as webhook.tokens[0] at wobump.yaml:4",
		board + "    - {name: lead, role: admin, file: key}":      "4: api.tokens[1]: …same value as api.tokens[0]",
		board + "    - {name: Board, role: admin, env: TOKEN_B}":  "4: api.tokens[1].name: the token at wobump.yaml:3 has the same name",
		"api: {tokens: [{name: '', role: viewer, env: TOKEN_A}]}": "1: api.tokens[0].name: the value is empty",
		"api: {tokens: [{name: board, env: TOKEN_A}]}":            "1: api.tokens[0].role: the key is missing…viewer, operator or admin",
	})
	const nested = "…one level too deep; put env or file directly on the entry"
	wantOneFaultEach(t, "", map[string]string{
		"api: {tokens: [{name: me, role: admin, token: {env: A}}]}": "1: api.tokens[0].token: " + nested,
		"webhook: {tokens: [{token: {file: key}}]}":                 "1: webhook.tokens[0].token: " + nested,
		"api: {tokens: [{name: me, role: admin, token: hunter2}]}":  "1: api.tokens[0].(key): …put env or file directly on the entry",
		"terraform: {token: {file: ~/hunter2}}":                     "1: terraform.token.file: ~ is not expanded",
	})
	wantOneFaultEach(t, "api: {tokens: [{role: viewer, env: TOKEN_A, name: ", map[string]string{
		"wobump}]}":     "1: api.tokens[0].name: the name wobump is reserved",
		"Config}]}":     "1: api.tokens[0].name: the name config is reserved",
		"'Entra:me'}]}": "1: api.tokens[0].name: names with a colon are reserved",
		"'ci:prod'}]}":  "1: api.tokens[0].name: names with a colon are reserved",
		"Auto-Apply}]}": "1: api.tokens[0].name: the name auto-apply is reserved",
		"eventgrid}]}":  "1: api.tokens[0].name: the name eventgrid is reserved",
	})
}

func TestEnvironmentFaults(t *testing.T) {
	t.Parallel()
	const choices = "…choose environment…managed-identity…azure-cli"
	for want, changes := range map[string]env{
		"1: terraform.token: …TFE_TOKEN is not set":                              {"TFE_TOKEN": unset},
		"1: terraform.token: …TFE_TOKEN…it is empty":                             {"TFE_TOKEN": " "},
		"1: terraform.organization: the key is missing…TFE_ORGANIZATION":         {"TFE_ORGANIZATION": unset},
		"1: azure.credential: …the environment lacks AZURE_CLIENT_ID;" + choices: {"AZURE_CLIENT_ID": ""},
		"1: azure.credential: …the environment lacks one of" + choices:           {"AZURE_CLIENT_SECRET": unset},
		"TFE_ORGANIZATION: the value is not an organization's name":              {"TFE_ORGANIZATION": "a.hunter2"},
		"TFE_ADDRESS: the value is not an https URL":                             {"TFE_ADDRESS": planted},
		"WOBUMP_DATABASE: the value is neither a file nor a postgres:// URL":     {"WOBUMP_DATABASE": "jdbc:postgresql://me:hunter2@db"},

		"WOBUMP_DATABASE: the file's folder does not exist":      {"WOBUMP_DATABASE": "hunter2/a.db"},
		"AZURE_TENANT_ID: the value is not a tenant id":          {"AZURE_TENANT_ID": planted},
		"AZURE_FEDERATED_TOKEN_FILE: the file cannot be read":    {"AZURE_FEDERATED_TOKEN_FILE": planted},
		"AZURE_CLIENT_CERTIFICATE_PATH: the file cannot be read": {"AZURE_CLIENT_CERTIFICATE_PATH": planted, "AZURE_CLIENT_SECRET": unset},
	} {
		wantFaults(t, folder(t, files{mainFile: strings.Replace(oneBinding, "orders", "acme/orders", 1)}), changes, want)
	}
}

func TestBindingFaults(t *testing.T) {
	t.Parallel()
	wantOneFaultEach(t, "bindings:\n  - ", map[string]string{
		"hunter2":                     "2: bindings[0]: the value has the wrong type",
		"{workspace: w, variable: v}": "2: bindings[0].secret: the key is missing",
		"{secret: hunter2, workspace: w, variable: v}":             "2: bindings[0].secret: it names no vault; write vault/name",
		"{workspace: hunter2/w, secret: kv1/s, variable: v}":       `2: bindings[0].workspace: it is not in the organization "acme"`,
		"{workspace: hunter2.x, secret: kv1/s, variable: v}":       "2: bindings[0].workspace: it is not a workspace",
		"{variable: TF_VAR_db_v, secret: kv1/s, workspace: w}":     "2: bindings[0].variable: …; write db_v",
		"{variable: var.db_v, secret: kv1/s, workspace: w}":        "2: bindings[0].variable: …; write db_v",
		"{variable: hunter2.mail, secret: kv1/s, workspace: 2024}": "2: bindings[0].variable: …under key",

		"{secret: 'https://kv1.vault.azure.cn/secrets/s', workspace: w, variable: v}":                     "2: bindings[0].secret: the URL is of the china cloud, but azure.cloud is public",
		"{secret: 'https://kv1.vault.azure.cn/secrets/s', workspace: w, variable: v}\nazure: {cloud: cn}": "3: azure.cloud: the value is not one of the choices",
	})
	wantOneFaultEach(t, oneBinding, map[string]string{
		"    key:":                                   "5: bindings[0].key: the value is missing",
		"    key: []":                                "5: bindings[0].key: the list is empty",
		"    key: [a, '']":                           "5: bindings[0].key[1]: the value is empty",
		"    key: [a, [b]]":                          "5: bindings[0].key[1]: the value has the wrong type",
		"    attribute: '*_version'":                 "5: bindings[0].attribute: the value is not the name",
		"    allow_change: [a.b]":                    "5: bindings[0].allow_change: unknown key; did you mean allow_changes?",
		"    hold_timeout: 1 hour":                   "5: bindings[0].hold_timeout: the value is not a duration",
		"    resources: a.b":                         "5: bindings[0].resources: …write a list",
		"    resources:\n      - a.b\n      - a":     "7: bindings[0].resources[1]: the value is not the address",
		"    allow_changes: [a.b.hunter2]":           "5: bindings[0].allow_changes[0]: the value is not the address",
		"    allow_replace: ['a.b[eu]']":             "5: bindings[0].allow_replace[0]: the value is not the address",
		"    allow_replace: [a.* b.c]":               "5: bindings[0].allow_replace[0]: the value is not the address",
		"    targeted: always":                       "5: bindings[0].targeted: targeted: always needs resources",
		"defaults: {targeted: always}":               "2: bindings[0].targeted: targeted: always needs resources",
		"    targeted: always\n    resources: [a.*]": "6: bindings[0].resources[0]: …wildcard",

		"  - {secret: KV-SHOP/db, workspace: acme/Orders, variable: v}": "5: bindings[1]: the binding at wobump.yaml:2 has the same",
	})
}

func TestYAMLFaults(t *testing.T) {
	t.Parallel()
	const quote = "…put quotes around an address"
	wantOneFaultEach(t, oneBinding, map[string]string{
		"\tkey: a":                            "5: the line is indented with a tab…with spaces",
		"    resources: [a.b[0]]":             "5: " + quote,
		`    resources: [a.b, a.c["eu"].d]`:   "5: " + quote,
		"    resources: [\n      a.b[0],\n]":  "6: " + quote,
		"    resources: [*.a.b]":              "5: " + quote,
		"    resources: [*]":                  "5: " + quote,
		"    resources:\n      - *.a.b":       "6: " + quote,
		"    resources: [a.b":                 "5: …missing comma or bracket",
		"    key: 'hunter2":                   "5: a quote is not closed",
		`ca_file: "C:\hunter2"`:               "5: …use single quotes",
		"   key: hunter2":                     "5: this is not valid YAML",
		"    key: >hunter2":                   "5: this is not valid YAML",
		"    key: !env hunter2":               "5: bindings[0].key: …YAML tag",
		"    <<: hunter2":                     "5: bindings[0]: << merges only mappings",
		"    key: &loop [*loop]":              "5: bindings[0].key[0]: …no anchor above",
		"    secret: kv-shop/other":           "5: bindings[0].secret: the key is set twice",
		"---\nlisten: hunter2":                "5: a second YAML document",
		"---\n---\nlisten: hunter2":           "6: a second YAML document",
		"# one\r\n# two\r\n\r\nlisten: a\r\n": "8: listen: ",
	})
	wantOneFaultEach(t, "", map[string]string{
		"":                 "1: the file is empty",
		"# soon\n\n":       "1: the file is empty",
		"---\n":            "1: the file is empty",
		"hunter2":          "1: the value has the wrong type",
		"a\x00:\x00 \x001": "1: the file is not text",
	})
}

func TestAFaultInAnAnchorShowsAtEachUse(t *testing.T) {
	t.Parallel()
	wantFaults(t, folder(t, files{mainFile: oneBinding + "    resources: &same\n      - a\n    allow_changes: *same"}), nil,
		"6: bindings[0].resources[0]: the value is not the address",
		"7: bindings[0].allow_changes[0]: the value is not the address")
}

func TestAllFaultsAreReportedTogether(t *testing.T) {
	t.Parallel()
	wantFaults(t, folder(t, files{
		mainFile: oneBinding + `    apply: sometimes
    debounce: soon
    debounce: 1s
retension: 1d
terraform:
  token: hunter2
include: [more/*.yaml, gone.yaml]
`,
		"more/a.yaml": "listen: a\n" + oneBinding,
		"more/b.yaml": "bindings: [",
		"more/c.yaml": "bindings:\n  - {secret: db, variable: v}",
	}), env{"AZURE_TENANT_ID": unset},
		"1: azure.credential: ",
		"5: bindings[0].apply: ",
		"6: bindings[0].debounce: the value is not a duration",
		"7: bindings[0].debounce: the key is set twice",
		"8: retension: ",
		"10: terraform.token: ",
		"11: include[1]: ",
		"more/a.yaml:1: listen: an included file holds only bindings",
		"more/a.yaml:3: bindings[0]: the binding at wobump.yaml:2 ",
		"more/b.yaml:1: ",
		"more/c.yaml:2: bindings[0].secret: ",
		"more/c.yaml:2: bindings[0].workspace: the key is missing",
	)
}

func TestMissingMainFile(t *testing.T) {
	t.Parallel()
	wantFaults(t, t.TempDir(), nil, " the file cannot be read…; give --config the path…wobump discover --bindings")
}

func FuzzLoadGivesConfigOrFaults(f *testing.F) {
	f.Add(oneBinding + "    key: &k [a, 1]\n    <<: {resources: *k}\n")
	f.Add("? log\n: {level: !!str a}\nlisten: |\n  a\n---\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		write(t, dir, files{mainFile: text})
		cfg, err := load(dir, config.Flags{}, nil)
		if faults, _ := errors.AsType[config.Faults](err); (cfg == nil) == (len(faults) == 0) {
			t.Errorf("Load = %v, %v", cfg, err)
		}
	})
}
