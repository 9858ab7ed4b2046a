package config_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/config"
)

// hosted names everything that a server takes from its host. None of it is there.
const hosted = `terraform: {organization: acme}
ca_file: ca.pem
database: /absent/wobump.db
tls: {cert_file: cert.pem, key_file: key.pem}
webhook: {tokens: [{env: HOOK_TOKEN}]}
api: {tokens: [{name: oncall, role: viewer, file: token}]}
notifications: [{type: webhook, url: {env: HOOK_URL}, secret: {env: HOOK_SECRET}}]
bindings: []
`

func noEnv(string) (string, bool) { return "", false }

func faultyKeys(err error) (keys []string) {
	faults, _ := errors.AsType[config.Faults](err)
	for _, f := range faults {
		keys = append(keys, f.Key)
	}
	return keys
}

func TestEachPurposeAsksOnlyForWhatItUses(t *testing.T) {
	path := filepath.Join(folder(t, files{mainFile: hosted}), mainFile)
	for purpose, want := range map[config.Purpose][]string{
		config.ToRead:          nil,
		config.ToCallTerraform: {"terraform.token", "ca_file"},
		config.ToCallBoth:      {"azure.credential", "terraform.token", "ca_file"},
		config.ToServe: {
			"azure.credential", "terraform.token", "ca_file", "database", "tls.cert_file", "tls.key_file",
			"webhook.tokens[0]", "api.tokens[0]", "notifications[0].secret", "notifications[0].url",
		},
	} {
		_, err := config.LoadFor(purpose, path, noEnv)
		if diff := cmp.Diff(want, faultyKeys(err)); diff != "" {
			t.Errorf("purpose %d (-want +got):\n%s", purpose, diff)
		}
	}
}

func TestReadingJudgesAllThatTheFilesSay(t *testing.T) {
	dir := folder(t, files{mainFile: `database: ":memory:"
tls: {cert_file: cert.pem}
notifications: [{type: webhook, url: {env: $HOOK_URL}}]
bindings: [{secret: db-password, workspace: db-prod, variable: v}]
`})
	_, err := config.LoadFor(config.ToRead, filepath.Join(dir, mainFile), func(name string) (string, bool) {
		t.Errorf("it looked at %s", name)
		return "", false
	})
	want := []string{"database", "tls.key_file", "notifications[0].secret", "notifications[0].url.env", "bindings[0].secret"}
	if diff := cmp.Diff(want, faultyKeys(err)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBindingsKnowTheirPlace(t *testing.T) {
	dir := folder(t, files{mainFile: "include: [more.yaml]\n", "more.yaml": "\nbindings:\n  - {secret: kv-prod/db, workspace: db-prod, variable: v}\n"})
	cfg, err := config.LoadFor(config.ToRead, filepath.Join(dir, mainFile), noEnv)
	must(t, err)
	if file, line := cfg.Place(cfg.Bindings[0]); file != filepath.Join(dir, "more.yaml") || line != 3 {
		t.Errorf("the binding is at %s:%d", file, line)
	}
	if len(cfg.Warnings) != 1 || cfg.Warnings[0].Key != "terraform.organization" {
		t.Errorf("the warnings are %v, want one for the missing organization", cfg.Warnings)
	}
}
