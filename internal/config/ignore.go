package config

import (
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
)

type ignoreEntry struct {
	Workspace string
	Address   *plan.Pattern
}

func ignoredUses(entries []ignoreEntry, at place, organization string) (all []code.Ignore) {
	for i, entry := range entries {
		ignore := code.Ignore{Workspace: workspacePattern(entry.Workspace, at.item(i).child("workspace"), organization)}
		if entry.Address != nil {
			ignore.Address = *entry.Address
			checkAddress(ignore.Address, at.item(i).child("address"))
		}
		all = append(all, ignore)
	}
	return all
}
