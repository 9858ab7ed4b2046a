package agenda

import (
	"time"

	"github.com/wobump/wobump/internal/evidence"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/schedule"
)

// Background says when the work that no rotation waits for is due. A zero time is never.
type Background struct {
	// ReadAt is when to look whether the workspace's code has changed, and InquireAt when to read its past runs.
	ReadAt, InquireAt time.Time
}

// NextInBackground returns when a workspace's work in the background is due.
func NextInBackground(ws *record.WorkspaceRows) (next Background) {
	if at := reread.At(ws); !at.IsZero() {
		next.ReadAt = schedule.Later(at, ws.PostponedUntil)
	}
	// The code goes first, since it says which resources the runs must have reached.
	if reread.Current(ws) && evidence.Due(ws) {
		next.InquireAt = schedule.Later(ws.Now, ws.PostponedUntil)
	}
	return next
}
