package app_test

import (
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/api"
)

// TestModelOfRespelling misspells, respells, removes and mends a binding while its secret changes.
// However those interleave, it must end up behind if, and only if, the newest version was not sent.
func TestModelOfRespelling(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		defer os.RemoveAll(dir)
		rapid.SyncTest(rt, func(rt *rapid.T) { stage(rt, dir, func(s *scene) { playRespellings(rt, s) }) })
	})
}

func playRespellings(t *rapid.T, s *scene) {
	b := s.db()
	spell := func(spellings ...string) {
		spelling := oneOf(t, "spelling", spellings...)
		b.workspaceAs = map[string]string{"id": b.ws.ID(), "workspace typo": "tpyo"}[spelling]
		b.variableAs, b.unfiled = map[string]string{"variable typo": "tpyo"}[spelling], spelling == "removed"
		s.reload()
	}
	s.start()
	heal := func() {}
	// There is one change, since a second would make up for the loss of the first.
	for _, step := range rapid.Permutation([]string{"change", "edit", "edit", "edit"}).Draw(t, "steps") {
		if step == "edit" {
			spell("name", "id", "workspace typo", "variable typo", "removed")
		} else {
			if oneOf(t, "the vault goes down", true, false) {
				heal = s.vaultDown()
			}
			if event := b.change(); oneOf(t, "with an event", true, false) {
				s.deliver(event)
			}
		}
		s.pass(drawSeconds(t, "then wait", 1, 0, 5, 2, 60, 400))
	}
	spell("name", "id")
	heal()
	s.pass(aSweep)
	sent, shown := b.ws.LastSend(b.address).SecretVersion == b.newest().ID, b.shown()
	if sent == (shown.Status == api.StatusBehind) {
		t.Fatalf("it is %s/%s, and the newest version was sent: %t", shown.Status, shown.Reason, sent)
	}
}
