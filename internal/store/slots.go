package store

import (
	"fmt"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
)

const otherWaitedLonger = `(other.slot_since, other.workspace_key) < (own.slot_since, own.workspace_key)`

// ahead counts the other workspaces that have one of a set of slots, or have wanted one for longer.
func ahead(granted, wanted record.Slot) string {
	return fmt.Sprintf(`(
		SELECT COUNT(*) FROM workspaces AS other
		WHERE other.slot IN ('%[1]s', '%[2]s') AND other.workspace_key <> $1
		AND (other.slot = '%[1]s' OR COALESCE(own.slot, '') <> '%[2]s' OR %[3]s))`, granted, wanted, otherWaitedLonger)
}

var selectAhead = `
	SELECT ` + ahead(record.SlotTaken, record.SlotWanted) + `, ` + ahead(record.SlotSlow, record.SlotSlowWanted) + `, (
		SELECT COUNT(*) FROM workspaces AS other
		WHERE other.slot = 'yielding' AND (COALESCE(own.slot, '') <> 'yielding' OR ` + otherWaitedLonger + `))
	FROM (SELECT 1) AS one LEFT JOIN workspaces AS own ON own.workspace_key = $1`

// queueSlots has the next flush add how many other workspaces come before this one for a slot.
func (t tx) queueSlots(ws *record.WorkspaceRows) {
	t.queue(into(&ws.SlotsAhead, &ws.SlowAhead, &ws.YieldingAhead), selectAhead, ws.Key)
}

// queueNextForSlots has the next flush append the workspaces that have waited longest, as many as there are free slots in their set.
func (t tx) queueNextForSlots(units *[]engine.Unit[string], limit, maxRuns int) {
	t.queue(intoUnits(units), `
		SELECT workspace_key, CAST($1 AS INTEGER) FROM (
			SELECT workspace_key FROM workspaces WHERE slot IN ('wanted', 'yielding') ORDER BY slot, slot_since, workspace_key LIMIT `+free(record.SlotTaken)+`
		) AS prompt UNION ALL SELECT workspace_key, CAST($1 AS INTEGER) FROM (
			SELECT workspace_key FROM workspaces WHERE slot = 'slow_wanted' ORDER BY slot_since, workspace_key LIMIT `+free(record.SlotSlow)+`
		) AS slow`,
		record.Deciding, limit, maxRuns)
}

// free counts the free slots of a set of $3, up to $2.
func free(granted record.Slot) string {
	return fmt.Sprintf(`(
		SELECT CASE WHEN free < 0 THEN 0 WHEN free > CAST($2 AS INTEGER) THEN CAST($2 AS INTEGER) ELSE free END
		FROM (SELECT CAST($3 AS INTEGER) - COUNT(*) AS free FROM workspaces WHERE slot = '%s') AS slots)`, granted)
}
