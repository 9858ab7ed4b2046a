package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
)

// serving returns the replies of a server that has these bindings and rotations.
func serving(t *testing.T, bindings []api.Binding, rotations ...api.Rotation) map[string]string {
	t.Helper()
	encode := func(value any) string {
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	return map[string]string{
		"GET /v1/bindings":   encode(api.BindingPage{Bindings: bindings}),
		"GET /v1/rotations":  encode(api.RotationPage{Rotations: rotations}),
		"POST /v1/rotations": encode(api.RotationList{Rotations: rotations}),
		"GET /v1/freezes":    `{"freezes": []}`,
	}
}

func TestStatusListsARotationThatWaitsForOthersFirstWithALink(t *testing.T) {
	for why, message := range map[string]string{"workspace_locked": "Locked.", "behind_run": "It waits behind https://tf/theirs"} {
		bindings := []api.Binding{
			{Workspace: "busy", Status: api.StatusBehind, RotationID: "r1", RotationState: api.StateRunning, Reason: "planning"},
			{Workspace: "stuck", Status: api.StatusBehind, RotationID: "r2", RotationState: api.StateRunning, Reason: why, Message: message, NeedsPerson: true},
		}
		replies := serving(t, bindings, api.Rotation{ID: "r2", State: api.StateRunning, Reason: why, Message: message, RunURL: "https://tf/ours"})
		out, errs, _ := against(t, replies, "status --secret kv/db")
		if strings.Index(out, "stuck") > strings.Index(out, "busy") || strings.Count(out, "https://") != 1 || !strings.Contains(out, "must act on 1 binding") {
			t.Errorf("%s: got\n%s%s", why, out, errs)
		}
	}
}

func TestOneCauseDoesNotBuryTheOthers(t *testing.T) {
	var bindings []api.Binding
	var rotations []api.Rotation
	for i := range 121 {
		id, why, message := fmt.Sprint(i), "terraform_too_old", fmt.Sprintf("Upgrade w%d.", i)
		if i == 120 {
			why, message = "variable_missing", "Create it."
		}
		bindings = append(bindings, api.Binding{ID: id, Secret: "kv/db", Workspace: "w" + id, Status: api.StatusBroken, NeedsPerson: true, Reason: why, Message: message, Producer: i == 0})
		rotations = append(rotations, api.Rotation{ID: "r" + id, BindingID: id, Secret: "kv/db", Workspace: "w" + id, State: api.StateBlocked, Reason: why, Message: message})
	}
	for args, wantMessages := range map[string]int{
		"status --secret kv/db":          maxPerCause,
		"status --secret kv/db --all":    120,
		"rotate kv/db --dry-run":         maxPerCause,
		"rotate kv/db --reason x":        2 * maxPerCause,
		"rotate kv/db --reason x --wait": 3 * maxPerCause,
	} {
		out, errs, _ := against(t, serving(t, bindings, rotations...), args)
		counted := strings.Contains(out, "115 more with ")
		if strings.Count(out+errs, "Upgrade w") != wantMessages || !strings.Contains(out, "Create it.") || counted == (wantMessages == 120) || strings.Count(errs, "Warning") > 2 {
			t.Errorf("%s: got\n%s%s", args, out, errs)
		}
	}
}

func TestABindingByIDShowsItsWorkspacesName(t *testing.T) {
	const id = "ws-0123456789abcdef"
	b := api.Binding{ID: "b", Secret: "kv/db", Workspace: id, WorkspaceName: "orders", Status: api.StatusBehind, Code: api.CodeUnread, Producer: true}
	r := api.Rotation{ID: "r", BindingID: "b", Secret: "kv/db", Workspace: id, WorkspaceName: "orders", State: api.StateFailed}
	replies := serving(t, []api.Binding{b}, r)
	replies["GET /v1/rotations/r"] = `{"workspace": "` + id + `", "workspace_name": "orders"}`
	for _, args := range []string{"status --secret kv/db", "show r", "audit", "rotate kv/db --reason x --wait", "rotate --behind --dry-run"} {
		if out, errs, _ := against(t, replies, args); !strings.Contains(out, "orders") || strings.Contains(out+errs, id) {
			t.Errorf("%s: got\n%s%s", args, out, errs)
		}
	}
}

func TestAdviceIsNotGivenTwice(t *testing.T) {
	for message, want := range map[string]string{
		"It failed.":                           "    To try again: wobump retry r1\n",
		"Try this: wobump retry r1 --targeted": "",
		"Try this: wobump seed --all":          "    For details: wobump show r1\n",
	} {
		failed := api.Binding{Status: api.StatusBehind, RotationID: "r1", RotationState: api.StateFailed, Message: message}
		if out, errs, _ := against(t, serving(t, []api.Binding{failed}), "status --all"); !strings.Contains(out, message+"\n"+want+"\n") {
			t.Errorf("got\n%s%s", out, errs)
		}
	}
}

func TestOnlyARequestThatWasSentMayHaveArrived(t *testing.T) {
	for err, want := range map[error]bool{
		temporaryError{&net.OpError{Op: "read", Err: errors.New("reset")}}:   true,
		temporaryError{context.Canceled}:                                     true,
		temporaryError{&net.OpError{Op: "dial", Err: errors.New("refused")}}: false,
		errors.New("the server refused it"):                                  false,
	} {
		// An error that is an interrupt would be printed without the advice.
		if got := explainLostAnswer(err, "Check."); strings.HasSuffix(got.Error(), "may have arrived. Check.") != want || errors.Is(got, context.Canceled) {
			t.Errorf("%v became: %v", err, got)
		}
	}
}
