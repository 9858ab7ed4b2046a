package store

import (
	"context"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/status"
)

// WakeTroubled implements engine.LeaderStore.
func (l *Leader) WakeTroubled(ctx context.Context) error {
	return l.write(ctx, func(t tx) error {
		t.exec(`UPDATE secrets SET next_at = $1 WHERE next_at > $1 AND sound_at = 0`, t.now.UnixMicro())
		t.exec(`
			UPDATE workspaces SET next_at = $1, priority = $2 WHERE next_at > $1 AND workspace_key IN (
				SELECT workspace_key FROM rotations WHERE live
				UNION SELECT workspace_key FROM bindings WHERE own_status IN ($3, $4) AND removed_at IS NULL)`,
			t.now.UnixMicro(), record.Deciding, status.Behind, status.Broken)
		return nil
	})
}
