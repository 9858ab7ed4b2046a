package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/app"
	"github.com/wobump/wobump/internal/build"
)

func TestCheckConfig(t *testing.T) {
	t.Parallel()
	const settings = "azure: {credential: azure-cli}\nterraform: {organization: acme, token: {file: token}}\n"
	for name, c := range map[string]struct {
		config         string
		status         int
		stdout, stderr string
	}{
		"a sound file":      {"bindings: [{secret: kv-prod/db, workspace: db, variable: version_of_db}]", 0, "Bindings in its files: 1.", ""},
		"an empty list":     {"bindings: []", 0, "Bindings in its files: 0.", ""},
		"a warning":         {"bindings: []\ninclude: [teams/*.yaml]", 0, "is valid", "the entry matches no file"},
		"a faulty binding":  {"bindings: [{secret: db, workspace: db, variable: version_of_db}]", 1, "", "wobump.yaml:3"},
		"a missing token":   {"bindings: []\nwebhook: {tokens: [{file: absent}]}", 1, "", "webhook.tokens[0]"},
		"bindings left out": {"", 1, "", "no bindings are left"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			file := filepath.Join(dir, "wobump.yaml")
			check(t, os.WriteFile(file, []byte(settings+c.config), 0o600))
			check(t, os.WriteFile(filepath.Join(dir, "token"), []byte("team-token"), 0o600))

			var stdout, stderr strings.Builder
			status := app.Main(build.Info{}, []string{"--config", file, "--check-config"}, &stdout, &stderr)
			contains(t, "standard error", stderr.String(), c.stderr)
			contains(t, "standard output", stdout.String(), c.stdout)
			equal(t, "the exit status", status, c.status)

			files, err := os.ReadDir(dir)
			check(t, err)
			equal(t, "the number of files, among which must be no database", len(files), 2)
		})
	}
}
