package plan_test

import (
	"errors"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func ownKey(resources ...resource) plan.Source {
	src := redacted(resources...)
	src.OwnKey = true
	return src
}

// hidden has a sensitive value that looks the same before and after.
var hidden = bumped(app).and(`"admin_key": "X"`, `"admin_key": "X"`).hiding(`"admin_key": true`)

func TestThePlainTwinMayTurnUnknown(t *testing.T) {
	const inBlock = `"auth": [{"secret": true}]`
	play(t, []scene{
		{name: "if it is computed", plan: redacted(bumped(app).unknowns(`"password": true`)), delivered: toApp},
		{name: "in a block too", plan: redacted(bumped(app).and(`"auth": [{"secret_wo_version": 1}]`, `"auth": [{"secret_wo_version": 1}]`).unknowns(inBlock)), delivered: toApp},
		{name: "not if its twin is unused", plan: redacted(bumped(app).and(`"auth": [{"secret": "old"}]`, `"auth": [{}]`).unknowns(inBlock)), delivered: toApp, unrelated: beside("auth[0].secret")},
		{name: "not if only the code can set it", plan: redacted(bumped(app).and(`"token_wo_version": 1`, `"token_wo_version": 1`).unknowns(`"token": true`)), delivered: toApp, unrelated: beside("token")},
		{name: "nor may one without a twin", plan: redacted(bumped(app).unknowns(`"body": true`)), delivered: toApp, unrelated: beside("body")},
		{name: "it may not take a known value", plan: redacted(bumped(app).and(`"password": null`, `"password": "p"`)), delivered: toApp, unrelated: beside("password")},
	})
}

func TestUnderAnOwnKeyARedactedValueMayHaveChanged(t *testing.T) {
	nested := bumped(app).and(`"auth": [{"user": "X"}]`, `"auth": [{"user": "X"}]`).hiding(`"auth": [{"user": true}]`)
	play(t, []scene{
		{name: "equal digests are otherwise unchanged", plan: redacted(hidden), delivered: toApp},
		{name: "equal constants prove nothing", plan: ownKey(hidden), delivered: toApp, unrelated: beside("admin_key")},
		{name: "in a block too", plan: ownKey(nested), delivered: toApp, unrelated: beside("auth[0].user")},
		{name: "a null hides nothing", plan: ownKey(bumped(app).and(`"admin_key": null`, `"admin_key": null`).hiding(`"admin_key": true`)), delivered: toApp},
		{name: "nor does a write-only value", plan: ownKey(bumped(app).and(`"password_wo": "X"`, `"password_wo": "X"`).hiding(`"password_wo": true`)), delivered: toApp},
		{name: "nor a resource that Terraform leaves alone", plan: ownKey(bumped(app), hidden.doing("no-op")), delivered: toApp},
		{name: "allow_changes accepts it", plan: ownKey(hidden), bump: plan.Bump{AllowChanges: []plan.Pattern{app}}, delivered: toApp},
	})
	version := resource{before: `"password_wo_version": "X"`, after: `"password_wo_version": "X"`}.hiding(`"password_wo_version": true`)
	if _, err := plan.Read(ownKey(version), nil); !errors.Is(err, plan.ErrDigest) {
		t.Errorf("a redacted version attribute gives %v, want %v", err, plan.ErrDigest)
	}
}

func TestKind(t *testing.T) {
	moved, imported := renamed(app), renamed(app).doing("delete,create")
	moved.movedFrom, imported.imported = "db_role.old", true
	for _, tt := range []struct {
		name string
		plan plan.Source
		want plan.Kind
	}{
		{"an ordinary attribute differs", redacted(renamed(app)), plan.Drifted},
		{"a redacted one may", ownKey(hidden), plan.Redacted},
		{"a replacement", redacted(renamed(app).doing("delete,create")), plan.Replaced},
		{"a move", redacted(moved), plan.Moved},
		{"an import", redacted(imported), plan.Other},
		{"a creation", redacted(renamed(app).doing("create")), plan.Other},
		{"a first version", redacted(resource{before: `"password_wo_version": null`, after: `"password_wo_version": 7`}), plan.Other},
	} {
		t.Run(tt.name, func(t *testing.T) {
			equal(t, inspect(t, tt.plan, plan.Bump{Target: target}).Unrelated[0].Kind, tt.want)
		})
	}
}

func TestCovered(t *testing.T) {
	addresses := []string{"a.b[0]", "a.bc", `module.m["x"].c.d`}
	equal(t, plan.Covered(addresses, []plan.Pattern{"a.b", "module.m", "a.b"}), []string{addresses[0], addresses[2]})
}
