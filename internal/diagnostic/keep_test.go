package diagnostic

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/remote"
)

func TestAddressIsKeptWithoutKeys(t *testing.T) {
	const provider = `provider["registry.terraform.io/cyrilgdn/postgresql"]`
	for seen, want := range map[string]string{
		"postgresql_role.app":                     "postgresql_role.app",
		"data.http.my-site":                       "data.http.my-site",
		"module.a.ephemeral.random_password.db":   "module.a.ephemeral.random_password.db",
		`module.a["secret"].module.b[3].x_y.z[0]`: "module.a.module.b.x_y.z",
		`x_y.z["a \"].secret[\"b"]`:               "x_y.z",
		provider:                                  provider,
		"module.a." + provider + ".app":           "module.a." + provider + ".app",

		"secret":                              "",
		"eyJhbGci.eyJzdWIi.c2VjcmV0":          "",
		`x_y.z["secret`:                       "",
		`provider["my secret"]`:               "",
		"x_y.z secret":                        "",
		"x_y.z\n":                             "",
		"x_y.z\x1b[2J":                        "",
		"x_y." + strings.Repeat("z", maxName): "",
	} {
		if got := keep(remote.Diagnostic{Address: seen}).Address; got != want {
			t.Errorf("of %q it keeps %q, want %q", seen, got, want)
		}
	}
}

func TestPlaceIsKeptWholeOrNotAtAll(t *testing.T) {
	for _, tc := range []struct {
		file string
		line int
		kept bool
	}{
		{"main.tf", 1, true},
		{"../modules/db-1/main.tf.json", 417, true},
		{".terraform/modules/db/main.tofu", maxLineNumber, true},
		{"prod.auto.tfvars", 2, true},
		{"<value for var.password>", 1, false},
		{"templates/secret.tftpl", 1, false},
		{"a secret.tf", 1, false},
		{"https://user:secret@host/main.tf", 1, false},
		{"main\u202e.tf", 1, false},
		{strings.Repeat("a", maxName) + ".tf", 1, false},
		{"main.tf", 0, false},
		{"main.tf", maxLineNumber + 1, false},
	} {
		seen := remote.Diagnostic{File: tc.file, Line: tc.line}
		var want remote.Diagnostic
		if tc.kept {
			want = seen
		}
		if got := keep(seen); got != want {
			t.Errorf("of %+v it keeps %+v", seen, got)
		}
	}
}
