//go:build full

package replicas

import (
	"strings"
	"testing"
)

// behindPooler has the scene's servers connect through PgBouncer.
func (s *scene) behindPooler(settings ...string) {
	s.t.Helper()
	pooler, err := s.database.StartPooler(s.t.Context(), root+"/.tools/real/pgbouncer", settings...)
	must(s.t, err)
	s.t.Cleanup(pooler.Stop)
	s.url = pooler.URL(s.url)
}

func TestReplicasRotateBehindATransactionPooler(t *testing.T) {
	s := newScene(t, noSweep)
	s.behindPooler("pool_mode = transaction", "default_pool_size = 3", "server_round_robin = 1")
	leader, followers := s.cluster()
	s.wantLandedOnce(followers[1], s.first, s.change(s.first, followers[0]))
	for _, server := range append(followers, leader) {
		if strings.Contains(server.Log(), `"level":"error"`) {
			t.Errorf("pid %d logged an error", server.PID())
		}
	}
}
