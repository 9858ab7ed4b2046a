package status_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/status"
)

func TestOnlyABindingWithNothingToSayHasNoFindings(t *testing.T) {
	for name, tt := range map[string]struct {
		change func(*record.Binding)
		want   bool
	}{
		"adopted":          {func(*record.Binding) {}, false},
		"current":          {func(b *record.Binding) { b.Landed = true }, false},
		"never listed":     {func(b *record.Binding) { b.Seen = record.Seen{} }, true},
		"broken":           {func(b *record.Binding) { b.Fault = &reason.Fault{} }, true},
		"not checked":      {func(b *record.Binding) { b.Landed, b.Outage = true, &reason.Fault{} }, true},
		"unproven":         {func(b *record.Binding) { b.FirstDay = &record.FirstDay{Inconclusive: true} }, true},
		"code is unread":   {func(b *record.Binding) { b.Code.Result = "" }, true},
		"the code differs": {func(b *record.Binding) { b.Code.Result = code.Differs }, true},
	} {
		w := recordtest.NewWorkspace()
		b := w.Bind("db", "db_version")
		b.Code.Result = code.Matches
		tt.change(b)
		if has, may := status.ViewOf(w.Rows, b, time.Hour).HasFindings(), status.MayHaveFindings(b); has != tt.want || may != tt.want {
			t.Errorf("%s: has findings: %t, may have: %t, want %t", name, has, may, tt.want)
		}
	}
}

func TestABindingNeedsAPersonUnlessItGoesOnByItself(t *testing.T) {
	for view, want := range map[*status.View]bool{
		{Status: status.Broken}:                                          true,
		{Status: status.Behind}:                                          true,
		{Status: status.Behind, State: record.Held}:                      true,
		{Status: status.Behind, State: record.Pending}:                   false,
		{Status: status.Behind, State: record.Running}:                   false,
		{Status: status.Behind, State: record.Running, Obstructed: true}: true,
		{Status: status.Unknown}:                                         false,
	} {
		if got := view.NeedsPerson(); got != want {
			t.Errorf("%s %s: got %t, want %t", view.Status, view.State, got, want)
		}
	}
}
