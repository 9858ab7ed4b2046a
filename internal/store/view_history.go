package store

import (
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/ref"
)

// inHistory is [View.visible] for a whole history, as some filters that no row matches twice. They list the workspaces by
// name, so that an index finds their rows. With patterns alone, a team that has few would have the whole table read.
func (v View) inHistory(t tx, h history) ([]filter, error) {
	if v.scope.Unlimited() {
		return []filter{everything}, nil
	}
	var all []string
	// Rows with these names may be visible for their key, whatever the scope says of the name.
	byKey := []string{""}
	t.queue(intoValues(&all), `
		WITH RECURSIVE steps (name) AS (
			SELECT CAST('' AS TEXT)
			UNION ALL SELECT (SELECT MIN(workspace_name) FROM `+h.table+` WHERE workspace_name > name) FROM steps WHERE name IS NOT NULL
		) SELECT name FROM steps WHERE name <> ''`)
	for _, id := range lists.Keep(v.scope, ref.Workspace.IsID) {
		t.queue(intoValues(&byKey), `SELECT DISTINCT workspace_name FROM `+h.table+` WHERE workspace_key = $1`, id.Key())
	}
	if err := t.flush(); err != nil {
		return nil, err
	}
	isCovered := func(name string) bool { return v.scope.Covers(ref.ResolvedWorkspace{Key: name, Name: name}) }
	in, names := oneOf(slices.DeleteFunc(byKey, isCovered))
	filters := []filter{v.visible().and("workspace_name IN "+in, names...)}
	if covered := lists.Keep(all, isCovered); len(covered) > 0 {
		in, names := oneOf(covered)
		filters = append(filters, everything.and("workspace_name IN "+in, names...))
	}
	return filters, nil
}

// placeEntries gives the audit entries of earlier releases the workspace of their rotation or binding, newest first. The two
// databases share no function that reads JSON. A quote within a value is escaped, so only the field itself matches.
var placeEntries = `
	UPDATE audit SET workspace_key = ` + workspaceOfEntry("workspace_key") + `, workspace_name = ` + workspaceOfEntry("workspace_name") + `
	WHERE id IN (SELECT id FROM audit WHERE workspace_name IS NULL ORDER BY id DESC LIMIT 1000)`

func workspaceOfEntry(column string) string {
	return `COALESCE(
		(SELECT rotations.` + column + ` FROM rotations WHERE rotations.id = audit.rotation_id),
		(SELECT MAX(bindings.` + column + `) FROM bindings WHERE bindings.secret = audit.secret AND audit.doc LIKE '%"binding_id":"' || bindings.id || '"%'),
		'')`
}
