package record_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/remote"
)

func TestCodeFault(t *testing.T) {
	for _, tt := range []struct {
		differs    reason.Code
		disregards bool
		want       string
	}{
		{"", false, "false false"},
		{reason.WrongSecret, false, "true true"},
		{reason.InputMissing, false, "true false"},
		{reason.WrongSecret, true, "false false"},
	} {
		w := recordtest.NewWorkspace()
		b := w.Bind("db", "db_version")
		b.Settings.DisregardsCode = tt.disregards
		w.Verified(b, tt.differs)
		if got := fmt.Sprint(b.CodeFault() != nil, w.SendsWrongValue(w.Open(b))); got != tt.want {
			t.Errorf("%+v: has a fault, and sends a wrong value: %s", tt, got)
		}
	}
}

func TestWrongValueOfASharedCounter(t *testing.T) {
	for name, test := range map[string]struct {
		edit func(*record.Binding)
		want bool
	}{
		"a neighbour's resource would get another value": {func(*record.Binding) {}, true},
		"it has left the counter":                        {func(b *record.Binding) { b.Code.Misdirected = nil }, false},
		"the neighbour has verify_code: false":           {func(b *record.Binding) { b.Settings.DisregardsCode = true }, false},
		"the binding is on another counter":              {func(b *record.Binding) { b.Settings.Counter.Variable = "other" }, false},
	} {
		w := recordtest.NewWorkspace()
		r, neighbour := w.Open(w.Bind("db", "db_version")), w.Bind("smtp", "db_version")
		w.Verified(neighbour, reason.WrongSecret)
		neighbour.Code.Misdirected = []string{"role.smtp"}
		test.edit(neighbour)
		if got := w.WrongValueFault(r); (got != nil) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestFirstDay(t *testing.T) {
	for firstDay, want := range map[*record.FirstDay]string{
		nil: "false false", {}: "false false", {RunsSince: recordtest.Now}: "true false", {RunsSince: recordtest.Now, Fault: &reason.Fault{}}: "false true",
	} {
		b := record.Binding{FirstDay: firstDay}
		if got := fmt.Sprint(b.AwaitsFirstDayLook(), b.NeverDelivered() != nil); got != want {
			t.Errorf("%+v: awaits its look, and was never delivered: %s, want %s", firstDay, got, want)
		}
	}
}

func TestTheEndOfARunIsNews(t *testing.T) {
	at := func(phase remote.Phase) record.Sighting {
		return record.SightingOf(&remote.Workspace{CurrentRun: "run-1", Current: remote.Run{Phase: phase}})
	}
	if at(remote.PhasePlanning) != at(remote.PhaseApplying) || at(remote.PhaseApplying) == at(remote.PhaseApplied) {
		t.Error("only the end should change the sighting")
	}
}
