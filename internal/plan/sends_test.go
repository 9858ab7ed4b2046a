package plan_test

import (
	"fmt"
	"testing"

	"github.com/wobump/wobump/internal/plan"
)

func TestSends(t *testing.T) {
	const seven, eight = `{"password_wo_version":7}`, `{"password_wo_version":8}`
	for _, tt := range []struct{ name, actions, before, after, attribute, want string }{
		{"a version that rises", `"update"`, seven, eight, "", "[{role.db [8] false }]"},
		{"one that falls", `"update"`, eight, seven, "", "[{role.db [7] false }]"},
		{"one that only changes its type", `"update"`, seven, `{"password_wo_version":"7"}`, "", "[]"},
		{"another attribute", `"update"`, `{"limit":1}`, `{"limit":2}`, "", "[]"},
		{"a binding's own attribute", `"update"`, `{"limit":1}`, `{"limit":2}`, "limit", "[{role.db [2] false }]"},
		{"a creation", `"create"`, "null", seven, "", "[{role.db [7] true }]"},
		{"one at zero", `"create"`, "null", `{"password_wo_version":0}`, "", "[{role.db [0] true }]"},
		{"a creation without a version", `"create"`, "null", `{"password_wo_version":null}`, "", "[]"},
		{"a replacement at the same number", `"delete","create"`, seven, seven, "", "[{role.db [7] true }]"},
		{"one with the version in a block", `"create","delete"`, `{"login":[` + seven + `]}`, `{"login":[` + seven + `]}`, "", "[{role.db [7] true }]"},
		{"a deletion", `"delete"`, seven, "null", "", "[]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			text := fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"role.db","mode":"managed","change":{"actions":[%s],"before":%s,"after":%s}}]}`,
				tt.actions, tt.before, tt.after)
			p, err := plan.Read(plan.Source{JSON: []byte(text)}, []string{tt.attribute})
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(p.Sends(tt.attribute)); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}
