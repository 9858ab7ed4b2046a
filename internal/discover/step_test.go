package discover_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

func boundIn(workspace ref.Workspace) discover.Configured {
	return discover.Configured{Bindings: []binding.Settings{{Secret: "kv-a/db", Workspace: workspace, Counter: ref.Counter{Variable: "v"}}}}
}

var ignored = discover.Configured{IgnoreUses: []code.Ignore{{Workspace: "ord*"}}}

func TestSteps(t *testing.T) {
	const app, source, written = "postgresql_role.app", "data.azurerm_key_vault_secret.db", "azurerm_key_vault_secret.db"
	shared := finding(migrate.Left, app, "use.tf", 1)
	shared.Reason, shared.With = migrate.ModuleShared, []string{"envs/dev"}
	placeholder := finding(migrate.Left, app, "use.tf", 1)
	placeholder.Reason = migrate.Reason(scan.SecretPlaceholder)
	ready := role("ephemeral", "var.v")
	for name, tt := range map[string]struct {
		scene
		// says is a part of the first use's next step.
		want, says string
		drafts     int
		incomplete bool
	}{
		"no secret":        {},
		"no configuration": {scene: scene{Workspace: remote.Workspace{NoConfiguration: true}}},
		"local execution":  {scene: scene{Workspace: remote.Workspace{Local: true, NoConfiguration: true}}, want: "unread unread", says: "local execution", incomplete: true},
		"an unread module": {scene: scene{use: gitModule}, want: "unread unread module.m", says: "may use a secret", incomplete: true},
		"an unknown name":  {scene: scene{source: unnamed, use: plainRole}, want: "unread unread " + app + " (state)", incomplete: true},

		"ready":               {scene: scene{source: ephemeral, use: ready}, want: "bind unbound kv-a/db " + app, says: "discover --organization acme --bindings", drafts: 1},
		"bound":               {scene: scene{source: ephemeral, use: ready, Configured: boundIn("Orders")}, want: "none bound kv-a/db " + app, drafts: 1},
		"bound elsewhere":     {scene: scene{source: ephemeral, use: ready, Configured: boundIn("other")}, want: "bind unbound kv-a/db " + app, drafts: 1},
		"a counter, no draft": {scene: scene{source: pinned, use: ready}, want: "manual unbound kv-a/db " + app, says: "wobump cannot draft a binding: "},
		"bound, and pinned":   {scene: scene{source: pinned, use: ready, Configured: boundIn("orders")}, want: "manual bound kv-a/db " + app, says: "cannot rotate"},
		"a producer":          {scene: scene{source: producer}, want: "bind unbound kv-a/db azurerm_key_vault_secret.db", drafts: 1},
		"a bound producer":    {scene: scene{source: producer, Configured: boundIn("orders")}, drafts: 1},
		"a blocked producer": {
			scene: scene{source: producer, use: `variable "in" {}`, Configured: boundIn("orders")}, want: "manual bound kv-a/db azurerm_key_vault_secret.db", says: "cannot rotate", drafts: 1,
		},

		"in state, and moved": {
			scene: scene{source: data, use: plainRole, migration: append(migrate.Findings{finding(migrate.Moved, source, "source.tf", 1)}, movedRole...)},
			want:  "migrate in_state kv-a/db " + app + " (state)", says: "run: wobump migrate . --organization acme --workspace orders --write",
		},
		"in a shared module": {scene: scene{source: data, use: plainRole, migration: migrate.Findings{shared}}, want: "migrate in_state kv-a/db " + app + " (state)", says: "migrate . ./envs/dev "},
		"in state, and left": {
			scene: scene{source: data, use: plainRole, migration: migrate.Findings{finding(migrate.Left, app, "use.tf", 1)}},
			want:  "manual in_state kv-a/db " + app + " (state)", says: "it is odd. To fix it: make it even.",
		},
		"a literal that migrate does not speak of": {scene: scene{source: ephemeral, use: role("ephemeral", "3")}, want: "manual no_counter kv-a/db " + app, says: "hard-coded"},
		"a data source that nothing uses":          {scene: scene{source: data}, want: "manual in_state kv-a/db " + source + " (state)", says: "Remove it"},
		"a data source behind a bound use": {
			scene: scene{source: data, use: role("data", "var.v"), Configured: boundIn("orders"), migration: migrate.Findings{finding(migrate.Moved, app, "use.tf", 2)}},
			want:  "migrate in_state kv-a/db " + source + " (state); none bound kv-a/db " + app + " (state)", drafts: 1,
		},
		"a data source that outlasts its use": {
			scene: scene{source: data, use: plainRole, migration: append(migrate.Findings{finding(migrate.Left, source, "source.tf", 1)}, movedRole...)},
			want:  "manual in_state kv-a/db " + source + " (state); migrate in_state kv-a/db " + app + " (state)", says: "it is odd",
		},
		"a pinned data source":     {scene: scene{source: strings.Replace(pinned, "ephemeral", "data", 1), use: plainRole}, want: "manual in_state kv-a/db " + app + " (state)"},
		"a data source in a check": {scene: scene{source: "check \"c\" {\n" + data + "\n}"}, want: "manual in_state kv-a/db " + source + " (state)"},
		"a plain write":            {scene: scene{use: plainWrite}, want: "manual kv-a/db " + written + " (state)", says: "value_wo"},
		"a plain write that migrate speaks of": {
			scene: scene{use: plainWrite, migration: migrate.Findings{finding(migrate.Left, written, "use.tf", 2)}}, want: "manual " + written + " (state)", says: "it is odd",
		},
		"what is no use": {
			scene: scene{migration: migrate.Findings{finding(migrate.Left, app, "use.tf", 1), finding(migrate.Note, app, "use.tf", 2)}},
			want:  "manual " + app, says: "it is odd",
		},
		"a literal on another line than its secret": {
			scene: scene{source: ephemeral, use: role("ephemeral", "3"), migration: migrate.Findings{finding(migrate.Moved, app, "use.tf", 3)}},
			want:  "migrate no_counter kv-a/db " + app,
		},
		"a literal that must stay": {scene: scene{migration: migrate.Findings{placeholder}}},

		"ignored, and so not drafted":  {scene: scene{source: ephemeral, use: ready, Configured: ignored}, want: "none ignored kv-a/db " + app},
		"ignored, and still in state":  {scene: scene{source: data, use: plainRole, migration: movedRole, Configured: ignored}, want: "none ignored kv-a/db " + app + " (state)"},
		"ignored, and still not whole": {scene: scene{use: gitModule, Configured: ignored}, want: "none ignored module.m", incomplete: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := tt.reported()
			equal(t, outline(w.Uses), tt.want)
			equal(t, discover.NewReport(scope, []*discover.Workspace{w}).Counts.SecretsInState, min(strings.Count(tt.want, "(state)"), 1))
			equal(t, len(w.Drafts), tt.drafts)
			equal(t, w.Complete, !tt.incomplete)
			equal(t, w.Command != "", strings.Contains(tt.want, "migrate"))
			if tt.says != "" && !strings.Contains(w.Uses[0].NextStep, tt.says) {
				t.Errorf("the next step is %q", w.Uses[0].NextStep)
			}
		})
	}
}
