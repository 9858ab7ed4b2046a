package reader

import (
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/scan"
)

// A Review is a reading, with what it takes to bring the workspace under wobump. It holds values, and is never stored.
type Review struct {
	// Reading is what the server would read. If its Unread is set, the other fields are empty.
	Reading *code.Reading
	// Report has the bindings that scan drafts under the workspace's own variables.
	Report *scan.Report
	// Migration is what wobump migrate would move and leave.
	Migration migrate.Findings
}

func notRead(why string) Review { return Review{Reading: &code.Reading{Unread: why}} }

// review runs in the child process.
func review(root scan.Root, reading *code.Reading) Review {
	report, err := root.Report()
	if err != nil {
		return notRead("The code could not be read: " + err.Error() + ".")
	}
	found := Review{Reading: reading, Report: report}
	// Code that migrate cannot rewrite at all has been read all the same, and its uses are left to a person.
	if migration, err := migrate.Plan(root); err == nil {
		found.Migration = migration.Findings
	}
	return found
}
