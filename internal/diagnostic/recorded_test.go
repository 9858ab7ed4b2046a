package diagnostic

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/remote"
)

// A recording is a log that the real Terraform has written for testdata/failing.
type recording struct {
	stage, form string
	want        []remote.Diagnostic
}

var (
	planErrors  = []remote.Diagnostic{{File: "main.tf", Line: 33, Summary: "Resource precondition failed"}}
	applyErrors = []remote.Diagnostic{{Address: "terraform_data.provisioned", File: "main.tf", Line: 43}}

	recordings = []recording{
		{"plan", "json", planErrors},
		{"plan", "colour", planErrors},
		{"plan", "no-colour", nil},
		{"apply", "json", applyErrors},
		{"apply", "colour", applyErrors},
		{"apply", "no-colour", nil},
	}
)

func (r recording) name() string { return r.stage + "-" + r.form }

func (r recording) file() string { return filepath.Join("testdata", r.name()+".txt") }

func (r recording) read(t testing.TB) string {
	t.Helper()
	log, err := os.ReadFile(r.file())
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

func (r recording) check(t *testing.T, log string) {
	t.Helper()
	if !strings.Contains(log, "with planted.address,") {
		t.Errorf("the log does not quote the secret:\n%s", log)
	}
	wantRead(t, log, r.want)
}

func TestRecordedLogs(t *testing.T) {
	for _, r := range recordings {
		t.Run(r.name(), func(t *testing.T) { r.check(t, r.read(t)) })
	}
}
