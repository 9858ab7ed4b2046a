package config_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

func TestRenew(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	for more, want := range map[string]string{
		"":              "null",
		"    renew: {}": "{}",
		"    renew:\n      every: 90d\n      before_expiry: 36h\n      windows:\n        - Mon-Fri 09:00-16:00 Europe/Berlin\n        - ' sat  22:00 - 02:00 UTC'": fmt.Sprintf(
			`{"every":%d,"before_expiry":%d,"windows":["Mon-Fri 09:00-16:00 Europe/Berlin","sat 22:00-02:00 UTC"]}`, 90*day, 36*time.Hour),
	} {
		got, err := json.Marshal(mustLoad(t, folder(t, files{mainFile: oneBinding + more}), nil).Bindings[0].Renew)
		must(t, err)
		wantEqual(t, want, string(got))
	}
}

func TestRenewFaults(t *testing.T) {
	t.Parallel()
	const windows = "    renew:\n      every: 1d\n      windows:\n        - Mon 09:00-16:00 UTC\n        - "
	wantOneFaultEach(t, oneBinding, map[string]string{
		"    renew:":                                             "5: bindings[0].renew: the value is missing…every",
		"    renew: 90d":                                         `5: bindings[0].renew: the value has the wrong type…"every":"90d"`,
		"    renew: {every: 0}":                                  "5: bindings[0].renew.every: the duration must be above zero",
		"    renew: {before_expiry: 2 weeks}":                    "5: bindings[0].renew.before_expiry: the value is not a duration",
		"    renew: {every: 1d, window: [a]}":                    "5: bindings[0].renew.window: unknown key; did you mean windows?",
		"    renew: {every: 1d, windows: []}":                    "5: bindings[0].renew.windows: the list is empty",
		"    renew: {every: 1d, windows: a}":                     "5: bindings[0].renew.windows: …write a list",
		"    renew: {windows: ['09:00-16:00 UTC']}":              "5: bindings[0].renew.windows: …has no schedule; add every",
		windows + "hunter2":                                      "9: bindings[0].renew.windows[1]: it is not a window; write days, times and a zone",
		windows + "Mon 09:00-16:00":                              "9: bindings[0].renew.windows[1]: it names no time zone",
		windows + "Mon 09:00-16:00 hunter2":                      "9: bindings[0].renew.windows[1]: its time zone is not known",
		"defaults: {renew: {}}":                                  "5: defaults.renew: unknown key",
		"    renew: {every: 1d, windows: [Sun 09:00-16:00 UTC]}": "5: bindings[0].renew.windows[0]: YAML reads the value as keys and values…in quotes",
	})
	// YAML cuts an unquoted list at its commas.
	wantFaults(t, folder(t, files{mainFile: oneBinding + "    renew:\n      every: 1d\n      windows: [Sat,Sun 09:00-16:00 UTC]"}), nil,
		"7: bindings[0].renew.windows[0]: it is not a window…quotes")
}

func TestASecondProducerIsAFault(t *testing.T) {
	t.Parallel()
	dir := folder(t, files{
		mainFile:    oneBinding + "    renew: {}\ninclude: [more.yaml]",
		"more.yaml": "bindings:\n  - {secret: kv-shop/db, workspace: app, variable: v}\n  - secret: KV-Shop/DB\n    workspace: other\n    variable: v\n    renew: {every: 1d}",
	})
	wantFaults(t, dir, nil, "more.yaml:6: bindings[1].renew: the binding at wobump.yaml:2 already has renew for this secret, and a secret can have only one producer; keep renew only on")
}
