package reason_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
)

func TestFaultf(t *testing.T) {
	want := reason.Fault{Reason: reason.CounterLowered, Message: "n is 7."}
	if got := reason.Faultf(reason.CounterLowered, "%s is %d.", "n", 7); *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestIsNewSinceAndReplacing(t *testing.T) {
	then, now := time.Unix(1, 0), time.Unix(2, 0)
	missing := func(message string, since time.Time) *reason.Fault {
		return &reason.Fault{Reason: reason.VariableMissing, Message: message, Since: since}
	}
	fresh := missing("new", time.Time{})
	for _, tt := range []struct {
		name       string
		old, fault *reason.Fault
		isNew      bool
		stored     *reason.Fault
	}{
		{"no fault is no news", nil, nil, false, nil},
		{"a fault that has gone is dropped", missing("old", then), nil, false, nil},
		{"a first fault begins now", nil, fresh, true, missing("new", now)},
		{"another reason begins now", &reason.Fault{Reason: reason.SecretDisabled, Since: then}, fresh, true, missing("new", now)},
		{"the same reason keeps its time, in new words", missing("old", then), fresh, false, missing("new", then)},
	} {
		if isNew, stored := tt.fault.IsNewSince(tt.old), tt.fault.Replacing(tt.old, now); isNew != tt.isNew || !reflect.DeepEqual(stored, tt.stored) {
			t.Errorf("%s: got %t and %+v, want %t and %+v", tt.name, isNew, stored, tt.isNew, tt.stored)
		}
	}
	if !fresh.Since.IsZero() {
		t.Errorf("Replacing has changed its fault to %+v", fresh)
	}
}
