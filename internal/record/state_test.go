package record_test

import (
	"slices"
	"testing"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
)

func TestOpenAndLive(t *testing.T) {
	type answers struct{ open, live bool }
	for state, want := range map[record.State]answers{
		record.Pending: {true, true}, record.Blocked: {true, true}, record.Running: {true, true}, record.Held: {true, true},
		record.Failed:  {false, true},
		record.Applied: {}, record.Superseded: {}, record.Canceled: {},
	} {
		if got := (answers{state.Open(), state.Live()}); got != want {
			t.Errorf("%s: got %+v, want %+v", state, got, want)
		}
	}
}

// Package reason names the states as text, so the compiler cannot check them.
func TestConditionsHaveEveryStateAndNoOther(t *testing.T) {
	var got []record.State
	for _, c := range record.Conditions() {
		got = append(got, c.State)
	}
	want := []record.State{record.Applied, record.Blocked, record.Canceled, record.Failed, record.Held, record.Pending, record.Running, record.Superseded}
	if got := lists.Union(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTriggers(t *testing.T) {
	if got, want := record.Triggers(), []record.Trigger{"event", "sweep", "manual", "renewal"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
