package binding_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

type settings = binding.Settings

// db returns a binding of kv-prod/db with the default settings.
func db(workspace ref.Workspace) settings {
	return settings{Secret: "kv-prod/db", Workspace: workspace, Counter: ref.Counter{Variable: "v"}}.Under(binding.Options{})
}

func TestBindingID(t *testing.T) {
	base := settings{Secret: "kv-prod/db", Workspace: "db-prod", Counter: ref.Counter{Variable: "v", Key: []string{"a", "b"}}}
	// Stored rows are found by it, so it must never change.
	const want = "bnd-c298334e3328c70ad5ec"
	if got := base.BindingID(); got != want {
		t.Fatalf("BindingID() = %s, want %s", got, want)
	}
	for name, tt := range map[string]struct {
		edit func(*settings)
		same bool
	}{
		"the workspace's case": {func(s *settings) { s.Workspace = "DB-Prod" }, true},
		"another setting":      {func(s *settings) { s.Apply = binding.ApplyManual }, true},
		"the secret":           {func(s *settings) { s.Secret = "kv-prod/api" }, false},
		"the workspace":        {func(s *settings) { s.Workspace = "app-prod" }, false},
		"the variable's case":  {func(s *settings) { s.Counter.Variable = "V" }, false},
		"a key with a dot":     {func(s *settings) { s.Counter.Key = []string{"a.b"} }, false},
		"a key with brackets":  {func(s *settings) { s.Counter.Key = []string{`a"]["b`} }, false},
	} {
		edited := base
		tt.edit(&edited)
		if same := edited.BindingID() == want; same != tt.same {
			t.Errorf("after changing %s, same id = %t", name, same)
		}
	}
}

func TestTerms(t *testing.T) {
	want := []string{
		"attribute: none", "resources: []", "allow_changes: []", "allow_replace: []", "renew: none", "apply: guarded", "targeted: never",
		"debounce: 2s", "hold_timeout: 1h", "retries: 4", "retry_delay: 30s", "max_rotations_per_day: 20", "verify_code: true",
	}
	if got := db("db-prod").Terms(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDescribeChanges(t *testing.T) {
	const day = 24 * time.Hour
	nightly, err := schedule.ParseWindow("03:00-04:00 UTC")
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		name string
		edit func(*settings)
		want string
	}{
		{"nothing has changed", func(*settings) {}, ""},
		{"only what changed is named", func(s *settings) { s.Attribute, s.Retries = "secure_version", 0 }, " Now attribute: secure_version; retries: 0."},
		{"a hold has no end", func(s *settings) { s.HoldTimeout = nil }, " Now hold_timeout: none."},
		{"resources", func(s *settings) { s.Resources = []plan.Pattern{"a.b"} }, " Now resources: [a.b]."},
		{"allow_changes", func(s *settings) { s.AllowChanges = []plan.Pattern{"a.b"} }, " Now allow_changes: [a.b]."},
		{"allow_replace", func(s *settings) { s.AllowReplace = []plan.Pattern{"a.b"} }, " Now allow_replace: [a.b]."},
		{"a schedule leaves out what is not set", func(s *settings) { s.Renew = &schedule.Schedule{} }, " Now renew: {}."},
		{"a schedule names all that is set", func(s *settings) {
			s.Renew = &schedule.Schedule{Every: 90 * day, BeforeExpiry: 14 * day, Windows: []schedule.Window{nightly}}
		}, ` Now renew: {every: 90d, before_expiry: 14d, windows: ["03:00-04:00 UTC"]}.`},
	} {
		s := db("db-prod")
		tt.edit(&s)
		if got := s.DescribeChanges(db("db-prod")); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

// Each row raises one part and lowers the next, and so pins which of them counts first.
func TestCompare(t *testing.T) {
	base := settings{Secret: "m", Workspace: "m", Counter: ref.Counter{Variable: "m", Key: []string{"m"}}}
	for _, tt := range []struct {
		name string
		edit func(*settings)
		want int
	}{
		{"the secret comes first", func(s *settings) { s.Secret, s.Workspace = "z", "a" }, 1},
		{"then the workspace", func(s *settings) { s.Workspace, s.Counter.Variable = "z", "a" }, 1},
		{"then the variable", func(s *settings) { s.Counter = ref.Counter{Variable: "z"} }, 1},
		{"then the key", func(s *settings) { s.Counter.Key = []string{"z"} }, 1},
		{"no other setting counts", func(s *settings) { s.Retries = 1 }, 0},
	} {
		s := base
		tt.edit(&s)
		if got, reverse := binding.Compare(s, base), binding.Compare(base, s); got != tt.want || reverse != -tt.want {
			t.Errorf("%s: got %d, and %d in reverse; want %d", tt.name, got, reverse, tt.want)
		}
	}
}

func TestEqual(t *testing.T) {
	none := []plan.Pattern{}
	for _, tt := range []struct {
		name string
		edit func(*settings)
		want bool
	}{
		{"a pointer counts by its value", func(s *settings) { s.HoldTimeout = new(time.Hour) }, true},
		{"an empty list is a missing one", func(s *settings) {
			s.Counter.Key, s.Resources, s.AllowChanges, s.AllowReplace = []string{}, none, none, none
		}, true},
		{"an entry of a list counts", func(s *settings) { s.AllowReplace = []plan.Pattern{"a.b"} }, false},
		{"an empty schedule makes a producer", func(s *settings) { s.Renew = &schedule.Schedule{} }, false},
	} {
		s := db("db-prod")
		tt.edit(&s)
		if got, reverse := s.Equal(db("db-prod")), db("db-prod").Equal(s); got != tt.want || reverse != tt.want {
			t.Errorf("%s: got %t, and %t in reverse; want %t", tt.name, got, reverse, tt.want)
		}
	}
}

func TestTargets(t *testing.T) {
	for want, resources := range map[string][]plan.Pattern{"a.b module.c": {"a.b", "module.c"}, "": {"a.b", "module.*"}} {
		if got := strings.Join(binding.Settings{Resources: resources}.Targets(), " "); got != want {
			t.Errorf("%q gives the targets %q, want %q", resources, got, want)
		}
	}
}

func TestMissed(t *testing.T) {
	for _, tt := range []struct {
		name      string
		resources []plan.Pattern
		want      []string
	}{
		{"without resources nothing is missed", nil, nil},
		{"an entry covers its instances", []plan.Pattern{"role.db", "secret.*"}, nil},
		{"each entry needs an address", []plan.Pattern{"role.api", "role.db", "user.*"}, []string{"role.api", "user.*"}},
	} {
		if got := (settings{Resources: tt.resources}).Missed([]string{"role.db[0]", "secret.db"}); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestAProducersOverrideOfAFreezeReachesItsConsumers(t *testing.T) {
	s := binding.Settings{Secret: "kv/db", Workspace: "prod"}
	if got, want := s.OverrideFreezeCommand(), `wobump rotate kv/db --workspace prod --reason "cannot wait for the freeze" --override-freeze`; got != want {
		t.Errorf("a consumer gets %s, want %s", got, want)
	}
	s.Renew = &schedule.Schedule{}
	if got, want := s.OverrideFreezeCommand(), `wobump rotate kv/db --reason "cannot wait for the freeze" --override-freeze`; got != want {
		t.Errorf("a producer gets %s, want %s", got, want)
	}
}
