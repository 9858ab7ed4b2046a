package terraform_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/sim/terraform"
)

func TestSummarize(t *testing.T) {
	resource := func(members string) string { return `{"resource_changes":[{"address":"a.b",` + members + `}]}` }
	managed := func(change string) string { return resource(`"mode":"managed","change":{` + change + `}`) }
	changed := func(s terraform.Summary) terraform.Summary {
		s.Changed, s.HasChanges = []string{"a.b"}, true
		return s
	}
	for name, c := range map[string]struct {
		plan string
		want terraform.Summary
	}{
		"a no-op":            {plan: managed(`"actions":["no-op"]`)},
		"a data read":        {plan: resource(`"mode":"data","change":{"actions":["read"]}`)},
		"an ephemeral value": {plan: resource(`"mode":"ephemeral","change":{"actions":["open"]}`)},
		"drift":              {plan: `{"resource_drift":[{"address":"a.b","mode":"managed","change":{"actions":["update"]}}]}`},
		"a steady output":    {plan: `{"output_changes":{"o":{"actions":["no-op"]}}}`},

		"a changed output": {`{"output_changes":{"o":{"actions":["update"]}}}`, terraform.Summary{HasChanges: true}},
		"an update":        {managed(`"actions":["update"]`), changed(terraform.Summary{Changes: 1})},
		"a replacement":    {managed(`"actions":["delete","create"]`), changed(terraform.Summary{Additions: 1, Destructions: 1})},
		"a removal":        {managed(`"actions":["forget"]`), changed(terraform.Summary{})},
		"an import":        {managed(`"actions":["no-op"],"importing":{"id":"x"}`), changed(terraform.Summary{Imports: 1})},
		"an edited import": {managed(`"actions":["update"],"importing":{"id":"x"}`), changed(terraform.Summary{Changes: 1, Imports: 1})},
		"a move": {
			resource(`"mode":"managed","previous_address":"a.a","change":{"actions":["no-op"]}`), changed(terraform.Summary{}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := terraform.Summarize([]byte(c.plan))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestSummarizeRefusesWhatIsNoJSON(t *testing.T) {
	if got, err := terraform.Summarize([]byte("{")); err == nil {
		t.Errorf("got %+v", got)
	}
}
