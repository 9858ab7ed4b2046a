package verify_test

import (
	"strings"
	"testing"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/verify"
)

func hazard(why reason.Code, line int) edit {
	return func(a *argument) {
		a.Hazard = &code.Hazard{Reason: why, At: code.Place{File: "k.tf", Line: line}, Cause: "it breaks", Remedy: "change it"}
	}
}

func TestAnArgumentThatCannotRotate(t *testing.T) {
	stuck, right := hazard(reason.CannotRotate, 4), role("a", reads("kv/a"))
	ask(t, nil, map[string]question{
		"its own":             {arguments: arguments{role("a", reads("kv/a"), stuck)}, want: "cannot_rotate", says: "In role.a (k.tf:4), it breaks. To fix this, change it."},
		"another secret's":    {arguments: arguments{right, role("b", reads("kv/b"), stuck)}, want: "cannot_rotate", says: "role.b"},
		"in an open vault":    {arguments: arguments{role("a", reads("/a"), stuck)}, want: "cannot_rotate"},
		"on another counter":  {arguments: arguments{right, role("b", reads("kv/a"), stuck, under(other))}, want: "matches role.a"},
		"with a wrong secret": {arguments: arguments{role("b", reads("kv/b"), stuck)}, want: "wrong_secret"},
		"a warning":           {arguments: arguments{role("a", reads("kv/a"), hazard("risky", 4))}, want: "matches role.a"},
	})
}

func TestWarningsAreFewAndDistinct(t *testing.T) {
	reading := &code.Reading{Arguments: arguments{role("stuck", hazard(reason.CannotRotate, 1))}}
	for i := range 20 {
		reading.Arguments = append(reading.Arguments, role("r", hazard("risky", 10+i/2)))
	}
	_, warnings := verify.WithWarnings(reading, []binding.Settings{bind("kv/a"), {Secret: "kv/a", Counter: other}})
	if len(warnings[0]) != 5 || warnings[0][0].Reason != "risky" || !strings.Contains(warnings[0][4].Message, "k.tf:14") || warnings[1] != nil {
		t.Errorf("got %+v", warnings)
	}
}

func TestAnUnboundUseTellsOfItsHazard(t *testing.T) {
	reading := &code.Reading{Arguments: arguments{role("a", reads("kv/a"), hazard("risky", 1)), role("b", reads("kv/a"), under(other), hazard(reason.CannotRotate, 2))}}
	uses := verify.Uses(reading, ref.ResolvedWorkspace{}, []binding.Settings{bind("kv/a")}, nil)
	if uses[0].Message != "" || !strings.Contains(uses[1].Message, "(k.tf:2), it breaks.") {
		t.Errorf("got %+v", uses)
	}
}
