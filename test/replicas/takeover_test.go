//go:build full

package replicas

import (
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/postgres"
	"github.com/wobump/wobump/internal/sim/sandbox"
)

func TestKilledLeaderIsFollowedWithOneBumpAndOneRun(t *testing.T) {
	s := newScene(t, noSweep)
	leader, followers := s.cluster()
	bumped, _ := s.changeUpTo(sim.OpUpdateVariable, s.first, followers[0])
	queued, _ := s.changeUpTo(sim.OpCreateRun, s.second, leader)

	must(t, leader.Signal(syscall.SIGKILL))
	s.wantLandedOnce(followers[0], s.first, bumped)
	s.wantLandedOnce(followers[1], s.second, queued)
	s.wantLaterTerm(leader, followers)
}

func TestStoppedLeaderIsFollowedWithOneBumpAndOneRun(t *testing.T) {
	s := newScene(t, noSweep)
	leader, followers := s.cluster()
	bumped, _ := s.changeUpTo(sim.OpUpdateVariable, s.first, followers[0])
	queued, _ := s.changeUpTo(sim.OpCreateRun, s.second, leader)

	must(t, leader.Signal(syscall.SIGTERM))
	s.wantExit(leader.Process, 0)
	_, err := leader.AwaitLine(t.Context(), `"msg":"no longer leading"`)
	must(t, err)
	s.wantLandedOnce(followers[0], s.first, bumped)
	s.wantLandedOnce(followers[1], s.second, queued)
	s.wantLaterTerm(leader, followers)
}

func TestLeaderStalledPastItsLeaseChangesNothingWhenItWakes(t *testing.T) {
	s := newScene(t, noSweep)
	leader, followers := s.cluster()
	bumped, answerBump := s.changeUpTo(sim.OpUpdateVariable, s.first, followers[0])
	queued, answerRun := s.changeUpTo(sim.OpCreateRun, s.second, followers[0])

	// The replies are sent while the leader is stopped, so that it wakes in the middle of two steps.
	must(t, leader.Signal(syscall.SIGSTOP))
	answerBump()
	answerRun()
	s.wantLandedOnce(followers[0], s.first, bumped)
	s.wantLandedOnce(followers[0], s.second, queued)
	before := s.view(followers[0])

	must(t, leader.Signal(syscall.SIGCONT))
	_, err := leader.AwaitLine(t.Context(), `"msg":"no longer leading"`)
	must(t, err)
	if diff := cmp.Diff(before, s.view(leader)); diff != "" {
		t.Errorf("what the woken replica shows (-before +after):\n%s", diff)
	}
	// The old leader could still write something until its process has ended.
	leader.Stop()
	if diff := cmp.Diff(before, s.view(followers[0])); diff != "" {
		t.Errorf("what the woken replica has left (-before +after):\n%s", diff)
	}
	s.wantLandedOnce(followers[0], s.first, bumped)
	s.wantLandedOnce(followers[0], s.second, queued)
	s.wantLaterTerm(leader, followers)
}

func TestLeaderStalledInATransactionIsFollowed(t *testing.T) {
	// Sweeps without a pause keep the leader writing.
	s := newScene(t, "sweep_interval: 10ms\n")
	leader, err := s.Start(t.Context(), "--database", postgres.Named(s.url, "first"))
	must(t, err)
	s.awaitLeader(leader)
	follower := s.start(1)[0]
	s.await(leader, "the bindings to be listed", func() bool { return len(s.World.Calls(sim.OpListVersions)) > 10 })

	must(t, leader.StallWhen(t.Context(), func() (bool, error) { return s.database.MidWrite(t.Context(), "first") }))
	s.wantLaterTerm(leader, []*sandbox.Server{follower})
	s.wantLandedOnce(follower, s.first, s.change(s.first, follower))
	s.wantLandedOnce(follower, s.second, s.change(s.second, follower))
}

func (s *scene) wantLaterTerm(old *sandbox.Server, followers []*sandbox.Server) {
	s.t.Helper()
	next, _ := s.awaitLeader(followers...)
	before, _ := old.Terms()
	after, _ := next.Terms()
	if after[len(after)-1] <= before[len(before)-1] {
		s.t.Errorf("the old leader had the epochs %v and the new has %v, want a later one", before, after)
	}
}
