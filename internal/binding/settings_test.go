package binding

import (
	"testing"

	"github.com/wobump/wobump/internal/ref"
)

func TestBindingID(t *testing.T) {
	base := Settings{Secret: "kv-prod/db", Workspace: "db-prod", Counter: ref.Counter{Variable: "v", Key: []string{"a", "b"}}}
	// Stored rows are found by it, so it must never change.
	const want = "bnd-c298334e3328c70ad5ec"
	if got := base.BindingID(); got != want {
		t.Fatalf("BindingID() = %s, want %s", got, want)
	}
	for name, tt := range map[string]struct {
		edit func(*Settings)
		same bool
	}{
		"the workspace's case": {func(s *Settings) { s.Workspace = "DB-Prod" }, true},
		"another setting":      {func(s *Settings) { s.Apply = ApplyManual }, true},
		"the secret":           {func(s *Settings) { s.Secret = "kv-prod/api" }, false},
		"the variable's case":  {func(s *Settings) { s.Counter.Variable = "V" }, false},
		"a key with a dot":     {func(s *Settings) { s.Counter.Key = []string{"a.b"} }, false},
		"a key with brackets":  {func(s *Settings) { s.Counter.Key = []string{`a"]["b`} }, false},
	} {
		edited := base
		tt.edit(&edited)
		if same := edited.BindingID() == want; same != tt.same {
			t.Errorf("after changing %s, same id = %t", name, same)
		}
	}
}
