package config_test

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/ref"
)

const jsonStart = `{"secret": "kv-shop/db", "workspace": "orders", "variable": "v"`

var shop = config.Scope{Cloud: "public", Organizations: ref.Organizations{"acme"}}

// faultsOf leaves out where in a file each lies.
func faultsOf(t *testing.T, err error) (found []string) {
	t.Helper()
	faults, ok := errors.AsType[config.Faults](err)
	wantEqual(t, err != nil, ok)
	for _, f := range faults {
		found = append(found, strings.TrimPrefix(f.Key, "bindings[0].")+": "+f.Cause+"; "+f.Remedy)
	}
	return found
}

func TestJSONIsJudgedAsAFileIs(t *testing.T) {
	t.Parallel()
	for text, faults := range map[string]int{
		jsonStart + `}`:                         0,
		jsonStart + `, "verify_code": false}`:   0,
		jsonStart + `, "verify_code": "false"}`: 1,
		jsonStart + `, "key": ["a", 1.50, true], "renew": {}, "hold_timeout": 0, "retries": 99999999999, "resources": null}`:    0,
		jsonStart + `, "key": " a ", "targeted": "always", "resources": ["a.b"], "renew": {"windows": ["Sat 1:00-2:00 UTC"]}}`:  1,
		jsonStart + `, "key": [], "apply": "Manual", "retries": 1.5, "debounce": "-1s", "attribute": null, "allow_change": []}`: 6,
		jsonStart + `, "targeted": "always", "resources": ["a.*", "b", {}], "max_rotations_per_day": 0}`:                        4,
		`{"secret": "https://kv-shop.vault.azure.cn/secrets/db", "workspace": "other/orders", "variable": "var.v"}`:             3,
		`{"secret": "", "workspace": []}`: 3,
	} {
		got, err := shop.ParseBinding([]byte(text))
		cfg, fileErr := load(folder(t, files{mainFile: "bindings: [" + text + "]"}), config.Flags{}, nil)
		wantEqual(t, faultsOf(t, fileErr), faultsOf(t, err))
		wantEqual(t, faults, len(faultsOf(t, err)))
		if err == nil {
			wantEqual(t, cfg.Bindings[0], got)
		}
	}
}

func TestFaultsOfJSONAlone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"secret: kv-shop/db":             ": the text is not JSON",
		jsonStart + "} {}":               ": the text is not JSON",
		"[" + jsonStart + "}]":           ": the value has the wrong type",
		"null":                           ": the value is missing",
		jsonStart + `, "variable": "w"}`: "variable: the key is set twice",
		strings.Repeat("[", 11) + strings.Repeat("]", 11): ": values are nested more than 10 levels deep",
	} {
		_, err := shop.ParseBinding([]byte(text))
		if got := faultsOf(t, err); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s gives %q, want %s", text, got, want)
		}
	}
}

func TestTheAPIHasEveryKeyOfABinding(t *testing.T) {
	t.Parallel()
	var fields []string
	for prefix, settings := range map[string]reflect.Type{"bindings.": reflect.TypeFor[api.BindingSettings](), "bindings.renew.": reflect.TypeFor[api.Renew]()} {
		for field := range settings.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields = append(fields, prefix+name)
		}
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(schemaKeys(t))), func(key string) bool { return !strings.HasPrefix(key, "bindings.") })
	wantEqual(t, keys, slices.Sorted(slices.Values(fields)))
}

func FuzzParseBindingGivesSettingsOrFaults(f *testing.F) {
	f.Add(jsonStart + `, "key": ["a", 1e999], "renew": {"every": "1d", "windows": ["Sat 1:00-2:00 UTC"]}, "resources": ["a.b[\"\u0000\"]"]}`)
	f.Add(`{"": {"": [null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := shop.ParseBinding([]byte(text))
		if len(faultsOf(t, err)) == 0 && (!json.Valid([]byte(text)) || s.Secret == "" || s.Workspace == "" || s.Counter.Variable == "") {
			t.Errorf("it gave no fault, and %+v", s)
		}
	})
}

func TestJSONEscapesAndTabsAreRead(t *testing.T) {
	t.Parallel()
	got, err := shop.ParseBinding([]byte(jsonStart + ",\n\t" + `"key": "a\/\u00e9\ud83d\ude00\t\" #b", "retries": 1e2}`))
	must(t, err)
	wantEqual(t, []string{"a/é😀\t\" #b"}, got.Counter.Key)
	wantEqual(t, 100, got.Retries)
}
