package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestUnreadablePlans(t *testing.T) {
	text := func(json string) plan.Source { return plan.Source{JSON: []byte(json)} }
	withSchemas := func(schemas []byte) plan.Source { return plan.Source{JSON: full().JSON, Schemas: schemas} }
	whole, tooLarge := redacted(bumped(app)).JSON, make([]byte, plan.MaxSize+1)
	tests := []struct {
		name string
		plan plan.Source
		want error
	}{
		{"absent", plan.Source{}, plan.ErrAbsent},
		{"too large", plan.Source{JSON: tooLarge}, plan.ErrTooLarge},
		{"schemas too large", withSchemas(tooLarge), plan.ErrTooLarge},
		{"not JSON", text("<html>planted"), plan.ErrNotUnderstood},
		{"cut off", plan.Source{JSON: whole[:len(whole)-1]}, plan.ErrNotUnderstood},
		{"schemas not JSON", withSchemas([]byte("planted")), plan.ErrNotUnderstood},
		{"not UTF-8", changing("\"\xfe\": 1", "\"\xff\": 1"), plan.ErrNotUnderstood},
		{"null", text("null"), plan.ErrNotUnderstood},
		{"errored, redacted", text("{}"), plan.ErrNotUnderstood},
		{"errored, though it looks like a bump", document(`"format_version": "1.2", "errored": true`, bumped(app)), plan.ErrNotUnderstood},
		{"format 2", document(`"format_version": "2.0"`), plan.ErrNotUnderstood},
		{"redacted format 10", document(`"plan_format_version": "10.1"`), plan.ErrNotUnderstood},
		{"a member of another type", text(`{"format_version": "1.2", "resource_changes": "planted"}`), plan.ErrNotUnderstood},
		{"no address", text(`{"format_version": "1.2", "resource_changes": [{"change": {"actions": ["update"]}}]}`), plan.ErrNotUnderstood},
		{"no actions", text(`{"format_version": "1.2", "resource_changes": [{"address": "a.b"}]}`), plan.ErrNotUnderstood},
		{"strange actions", redacted(bumped(app).doing("update,delete")), plan.ErrNotUnderstood},
		{"nested without end", changing(`"a": `+strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000), ``), plan.ErrNotUnderstood},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p, err := plan.Read(tt.plan, nil)
			if p != nil || !errors.Is(err, tt.want) {
				t.Fatalf("Read = %v, %v; want %v", p, err, tt.want)
			}
			equal(t, err.Error(), tt.want.Error())
		})
	}
}

func TestReadablePlans(t *testing.T) {
	oddSchema := document(`"plan_format_version": "1.2", "provider_schemas": {"test": {"resource_schemas": {"db_role": {"block": 1}}}}`, bumped(app))
	play(t, []scene{
		{name: "a later minor format", plan: document(`"format_version": "1.99", "novelty": [1]`, bumped(app)), delivered: toApp},
		{name: "targeted, and so incomplete", plan: document(`"format_version": "1.2", "complete": false`, bumped(app)), delivered: toApp},
		{name: "a schema that is not understood", plan: oddSchema, delivered: toApp},
	})
}

func TestCounts(t *testing.T) {
	imported, read := renamed("a.imported"), renamed("data.a.b").doing("delete")
	imported.imported, read.mode = true, "data"
	src := document(redactedMembers+`, "action_invocations": [{"address": "action.a.b"}]`,
		bumped(app), imported, read, renamed("a.same").doing("no-op"), renamed("a.forgotten").doing("forget"),
		renamed("a.new").doing("create"), renamed("a.newer").doing("create"),
		renamed("a.replaced").doing("delete,create"), renamed("a.old").doing("delete"))
	tests := []struct {
		name   string
		counts plan.Counts
		want   error
	}{
		{"none reported", plan.Counts{}, nil},
		{"all agree", plan.Counts{Add: new(3), Change: new(2), Destroy: new(2), Import: new(1), Invoke: new(1)}, nil},
		{"additions", plan.Counts{Add: new(2)}, plan.ErrCounts},
		{"changes", plan.Counts{Change: new(3)}, plan.ErrCounts},
		{"destructions", plan.Counts{Destroy: new(1)}, plan.ErrCounts},
		{"imports", plan.Counts{Import: new(0)}, plan.ErrCounts},
		{"invocations", plan.Counts{Invoke: new(2)}, plan.ErrCounts},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			src.Counts = tt.counts
			if _, err := plan.Read(src, nil); !errors.Is(err, tt.want) {
				t.Errorf("Read = %v, want %v", err, tt.want)
			}
		})
	}
}
