package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

func TestEventThatCannotBeLookedUpLeavesItsBindingUnknown(t *testing.T) {
	for name, tt := range map[string]struct {
		hook sim.Hook
		// ahead is how many other secrets of the vault have an earlier event. Sixteen are listed at once.
		ahead int
		says  string
	}{
		"the listing hangs":                {sim.NeverAnswer, 0, "no answer in time"},
		"it fails":                         {sim.Status(http.StatusServiceUnavailable), 0, "HTTP 503"},
		"it waits behind others that hang": {sim.NeverAnswer, 33, "waits behind other requests"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scene) {
				b, quiet := s.db(), s.sibling(3)
				var earlier []sim.Event
				for i := range tt.ahead {
					other := s.bind(fmt.Sprint("other-", i), "app-prod", 1)
					earlier = append(earlier, s.vault.Versions(other.name)[0].Event())
				}
				s.start()
				heal := s.world.Inject(sim.Fault{Op: sim.OpListVersions, Hook: tt.hook})
				if tt.ahead > 0 {
					s.deliver(earlier...)
					s.pass(time.Second)
				}
				event := b.change()
				s.deliver(event)
				s.pass(59 * time.Second)
				b.wantStatus("adopted")
				// A copy of the event must not begin the minute again.
				s.deliver(event)
				s.pass(time.Second)
				b.wantStatus("unknown/vault_unavailable")
				contains(t, "the message", b.shown().Message, tt.says)
				quiet.wantStatus("adopted")
				s.checkSummary()
				equal(t, "found by the filter", len(s.listBindings(api.ListBindingsParams{Status: []api.Status{api.StatusUnknown}})), tt.ahead+1)
				s.wantMetrics(scrape{`bindings{status="unknown"}`: float64(tt.ahead + 1)})

				heal()
				s.pass(aWhile)
				b.wantOnce(8)
				equal(t, "unknown afterwards", s.statuses()[api.StatusUnknown], 0)
			})
		})
	}
}
