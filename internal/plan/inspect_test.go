package plan_test

import (
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

const other = "db_role.other"

var everything = []plan.Pattern{"*"}

func TestResourcesLimitDeliveries(t *testing.T) {
	both := redacted(bumped(app), bumped(other))
	play(t, []scene{
		{name: "none", plan: both, delivered: []string{app, other}},
		{name: "one", plan: both, bump: plan.Bump{Resources: []plan.Pattern{app}}, delivered: toApp, unrelated: elsewhere(other, "password_wo_version")},
		{
			name: "a renewal's password goes outside them too", plan: both, bump: plan.Bump{Renews: true, Resources: []plan.Pattern{app}},
			delivered: []string{app, other}, unrelated: elsewhere(other, "password_wo_version"),
		},
		{name: "allowed outside them", plan: both, bump: plan.Bump{Resources: []plan.Pattern{app}, AllowChanges: everything}, delivered: toApp},
		{name: "they allow nothing else", plan: redacted(renamed(app)), bump: plan.Bump{Resources: everything}, unrelated: elsewhere(app, "name")},
	})
}

func TestEachListAllowsOnlyItsAction(t *testing.T) {
	moved, imported := renamed(other), renamed(other)
	moved.movedFrom, imported.imported = "db_role.old", true
	tests := []struct {
		name                 string
		resource             resource
		detail               string
		byChanges, byReplace bool
	}{
		{"update", renamed(other), "name", true, false},
		{"delete, then create", renamed(other).doing("delete,create"), "replace", false, true},
		{"create, then delete", renamed(other).doing("create,delete"), "replace", false, true},
		{"create", renamed(other).doing("create"), "create", false, false},
		{"delete", renamed(other).doing("delete"), "delete", false, false},
		{"forget", renamed(other).doing("forget"), "forget", false, false},
		{"create, then forget", renamed(other).doing("create,forget"), "create", false, false},
		{"an action yet to be invented", renamed(other).doing("adopt"), "adopt", false, false},
		{"move", moved.doing("no-op"), "moved", false, false},
		{"move and update", moved, "moved", false, false},
		{"move and replace", moved.doing("delete,create"), "moved", false, false},
		{"import", imported.doing("no-op"), "imported", false, false},
		{"import and update", imported, "imported", false, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			src := redacted(bumped(app), tt.resource)
			unless := func(allowed bool) []plan.Unrelated {
				if allowed {
					return nil
				}
				return elsewhere(other, tt.detail)
			}
			play(t, []scene{
				{"no list", src, plan.Bump{}, toApp, unless(false)},
				{"lists of others", src, plan.Bump{AllowChanges: []plan.Pattern{app}, AllowReplace: []plan.Pattern{app}}, toApp, unless(false)},
				{"allow_changes", src, plan.Bump{AllowChanges: everything}, toApp, unless(tt.byChanges)},
				{"allow_replace", src, plan.Bump{AllowReplace: everything}, toApp, unless(tt.byReplace)},
			})
		})
	}
}

func TestActionsOnADeliveredResource(t *testing.T) {
	moved := bumped(app)
	moved.movedFrom = "db_role.old"
	play(t, []scene{
		{name: "replace", plan: redacted(bumped(app).doing("delete,create")), delivered: toApp, unrelated: beside("replace")},
		{name: "allowed replace", plan: redacted(bumped(app).doing("delete,create")), bump: plan.Bump{AllowReplace: everything}, delivered: toApp},
		{name: "allowed difference", plan: redacted(bumped(app).and(`"zone": 1`, `"zone": 2`)), bump: plan.Bump{AllowChanges: everything}, delivered: toApp},
		{name: "create", plan: redacted(bumped(app).doing("create")), delivered: toApp, unrelated: beside("create")},
		{name: "move", plan: redacted(moved), delivered: toApp, unrelated: beside("moved")},
		{name: "delete delivers nothing", plan: redacted(bumped(app).doing("delete")), unrelated: elsewhere(app, "delete")},
	})
}

func TestWhatIsNoResourceChange(t *testing.T) {
	with := func(members string) plan.Source { return document(redactedMembers+","+members, bumped(app)) }
	read, opened := bumped("data.db_role.x").doing("read"), bumped("ephemeral.db_role.x").doing("open")
	read.mode, opened.mode = "data", "ephemeral"
	allowAll := plan.Bump{AllowChanges: everything, AllowReplace: everything}
	play(t, []scene{
		{name: "an empty plan", plan: redacted()},
		{name: "no-op", plan: redacted(resource{actions: "no-op", movedFrom: app})},
		{name: "data read", plan: redacted(bumped(app), read), delivered: toApp},
		{name: "OpenTofu's ephemeral resource", plan: full(opened, bumped(app)), delivered: toApp},
		{name: "outputs", plan: with(`"output_changes": {"v": {"actions": ["update"], "before": 6, "after": 7}}`), delivered: toApp},
		{name: "drift", plan: with(`"resource_drift": [` + bumped(other).json() + `]`), delivered: toApp},
		{
			name: "invoked action", plan: with(`"action_invocations": [{"address": "action.restart.db"}]`), bump: allowAll,
			delivered: toApp, unrelated: elsewhere("action.restart.db", "invoked"),
		},
		{
			name: "deferred change", plan: with(`"deferred_changes": [{"resource_change": ` + bumped(other).json() + `}]`), bump: allowAll,
			delivered: toApp, unrelated: elsewhere(other, "deferred"),
		},
	})
}

func TestSeveralBumps(t *testing.T) {
	second := resource{address: "db_role.second", before: `"key_wo_version": 2`, after: `"key_wo_version": 3`}
	serial := resource{address: other, before: `"serial": 6`, after: `"serial": 7`}
	first, none := plan.Effect{Delivered: toApp}, plan.Effect{}
	delivered := plan.Effect{Delivered: []string{second.address}}
	tests := []struct {
		name string
		plan plan.Source
		bump plan.Bump
		want plan.Findings
	}{
		{"each by its number", redacted(bumped(app), second), plan.Bump{Target: 3}, plan.Findings{Effects: []plan.Effect{first, delivered}}},
		{"one counter for both", redacted(bumped(app)), plan.Bump{Target: target}, plan.Findings{Effects: []plan.Effect{first, first}}},
		{
			"an attribute counts for the bump that names it", redacted(bumped(app), serial),
			plan.Bump{Target: 3, Attribute: "serial"},
			plan.Findings{Effects: []plan.Effect{first, none}, Unrelated: elsewhere(other, "serial")},
		},
		{
			"a member's lists count without a delivery", redacted(bumped(app), renamed(other)),
			plan.Bump{Target: 3, AllowChanges: everything},
			plan.Findings{Effects: []plan.Effect{first, none}},
		},
		{
			"an earlier bump's lists count with a delivery", redacted(bumped(app), second, renamed(other), renamed("a.b").doing("delete,create")),
			plan.Bump{Target: 3, AllowChanges: everything, AllowReplace: everything, Earlier: true},
			plan.Findings{Effects: []plan.Effect{first, delivered}},
		},
		{
			"and not without one", redacted(bumped(app), renamed(other), renamed("a.b").doing("delete,create")),
			plan.Bump{Target: 3, AllowChanges: everything, AllowReplace: everything, Earlier: true},
			plan.Findings{Effects: []plan.Effect{first, none}, Unrelated: append(elsewhere(other, "name"), elsewhere("a.b", "replace")...)},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			equal(t, inspect(t, tt.plan, plan.Bump{Target: target}, tt.bump), tt.want)
		})
	}
}

func TestKeyVaultSecrets(t *testing.T) {
	const (
		address = "azurerm_key_vault_secret.copy"
		own     = `"id": "https://kv-prod.vault.azure.net/secrets/db/0123"`
		foreign = `"id": "https://kv-prod.vault.azure.net/secrets/db-copy/0123"`
	)
	writing := func(identity, from, to string) resource {
		r := resource{address: address, kind: "azurerm_key_vault_secret", before: `"value_wo_version": ` + from, after: `"value_wo_version": ` + to}
		return r.and(identity, identity)
	}
	lookAlike, otherAttribute := writing(own, "6", "7"), writing(own, "1", "1").and(`"tags": {"value_wo_version": 6}`, `"tags": {"value_wo_version": 7}`)
	lookAlike.kind = "other_secret"
	it, named := []string{address}, []plan.Pattern{address}
	writesOwn, writesOther, harmless := plan.Effect{Delivered: it, OwnSecret: it}, plan.Effect{Delivered: it, OtherSecrets: it}, plan.Effect{Delivered: it}
	tests := []struct {
		name     string
		resource resource
		bump     plan.Bump
		want     plan.Effect
	}{
		{"own", writing(own, "6", "7"), plan.Bump{}, writesOwn},
		{"own, in capitals and another cloud", writing(`"versionless_id": "https://KV-Prod.vault.azure.cn:443/secrets/DB"`, "6", "7"), plan.Bump{}, writesOwn},
		{"own, yet to be created", writing(`"name": "DB", "key_vault_id": "/subscriptions/s/providers/Microsoft.KeyVault/vaults/KV-prod"`, "null", "7").doing("create"), plan.Bump{}, writesOwn},
		{"own, whatever the lists say", writing(own, "6", "7"), plan.Bump{Resources: named, AllowChanges: named}, writesOwn},
		{"own, outside the resources", writing(own, "6", "7"), plan.Bump{Resources: []plan.Pattern{app}}, plan.Effect{OwnSecret: it}},
		{"own, by a fall", writing(own, "9", "7"), plan.Bump{}, plan.Effect{OwnSecret: it}},
		{"a renewal's, outside the resources", writing(own, "6", "7"), plan.Bump{Renews: true, Resources: []plan.Pattern{app}}, writesOwn},
		{"a renewal's, by a fall", writing(own, "9", "7"), plan.Bump{Renews: true}, writesOwn},
		{"other, by a renewal", writing(foreign, "6", "7"), plan.Bump{Renews: true}, writesOther},
		{"own, by another counter", writing(own, "1", "2"), plan.Bump{}, plan.Effect{}},
		{"other", writing(foreign, "6", "7"), plan.Bump{}, writesOther},
		{"the same name in another vault", writing(`"id": "https://kv-prod2.vault.azure.net/secrets/db/0123"`, "6", "7"), plan.Bump{}, writesOther},
		{"one that the plan does not name", writing(``, "null", "7").doing("create"), plan.Bump{}, writesOther},
		{"other, in resources", writing(foreign, "6", "7"), plan.Bump{Resources: named}, harmless},
		{"other, in allow_changes", writing(foreign, "6", "7"), plan.Bump{AllowChanges: named}, harmless},
		{"other, in allow_replace", writing(foreign, "6", "7"), plan.Bump{AllowReplace: named}, harmless},
		{"another type", lookAlike, plan.Bump{}, harmless},
		{"another attribute", otherAttribute, plan.Bump{}, harmless},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.bump.Target, tt.bump.Secret = target, "kv-prod/db"
			equal(t, inspect(t, redacted(tt.resource), tt.bump).Effects, []plan.Effect{tt.want})
		})
	}
}
