package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
)

// bindingOf reads "SECRET WORKSPACE COUNTER STATUS", followed by any of "producer" and a rotation's "STATE/REASON".
func bindingOf(text string) api.Binding {
	words := strings.Fields(text)
	b := api.Binding{ID: words[0] + "@" + words[1], Secret: words[0], Workspace: words[1], Variable: words[2], Status: api.Status(words[3])}
	for _, word := range words[4:] {
		if state, why, ok := strings.Cut(word, "/"); ok {
			b.RotationID, b.RotationState, b.Reason = "id", api.State(state), why
		}
		b.Producer = b.Producer || word == "producer"
	}
	return b
}

// In each row the command is narrowed to the bindings outside the workspace "other".
func TestChooseBehind(t *testing.T) {
	const consumer = "db app v behind"
	for _, tt := range []struct {
		name     string
		bindings []string
		// want is those that are rotated, that follow, and that are left.
		want string
	}{
		{"only what is behind", []string{consumer, "db b v adopted", "db c v broken", "db d v current"}, "[db@app] [] []"},
		{"after a cancel", []string{"db app v behind canceled/canceled"}, "[db@app] [] []"},
		{"not with a rotation", []string{"db a v behind pending/frozen", "db b v behind failed/no_effect", "db c v behind held/policy"}, "[] [] []"},
		{"a producer goes first, and its consumer follows", []string{consumer, "api a v behind", "db sql v behind producer"}, "[db@sql api@a] [db@app] []"},
		{"a current producer is not renewed", []string{consumer, "db sql v current producer"}, "[db@app] [] []"},
		{"nor is one outside the filter", []string{consumer, "db other v behind producer"}, "[db@app] [] []"},
		{"a renewal on its way is followed", []string{consumer, "db other v behind producer pending/run_limit"}, "[] [db@app] []"},
		{"one that waits for this consumer is not", []string{consumer, "db sql v behind producer pending/awaiting_consumer"}, "[db@app] [] []"},
		{"nor is one that has failed", []string{consumer, "db sql v behind producer failed/run_errored"}, "[db@app] [] []"},
		{"a current producer's counter is not raised", []string{consumer, "sql app v current producer"}, "[] [] [db@app]"},
		{"another counter beside it is", []string{consumer, "sql app w current producer"}, "[db@app] [] []"},
		{"so is the counter of a producer that is renewed anyway", []string{consumer, "sql app v behind producer"}, "[sql@app db@app] [] []"},
		{"a producer that is left has no followers", []string{consumer, "db sql v behind producer", "api sql v current producer"}, "[db@app] [] [db@sql]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var all []api.Binding
			for _, text := range tt.bindings {
				all = append(all, bindingOf(text))
			}
			ids := func(bindings []api.Binding) (ids []string) {
				for _, b := range bindings {
					ids = append(ids, b.ID)
				}
				return ids
			}
			c := chooseBehind(lists.Keep(all, func(b api.Binding) bool { return b.Workspace != "other" }), all)
			if got := fmt.Sprint(ids(c.rotate), ids(c.follow), ids(c.leave)); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}
