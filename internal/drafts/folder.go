package drafts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/config"
)

// A Folder is where an organization's bindings are kept.
type Folder struct {
	Dir string
	// Main is the path of the server's main file, which need not exist.
	Main                  string
	Address, Organization string
}

// A Result is what [Folder.Update] found and did.
type Result struct {
	Changes []Change
	// Faults are those of the files that were left alone.
	Faults config.Faults
	// WroteMain is set if there was no main file.
	WroteMain bool
	// Include is the entry that the main file's include lacks, if it misses some of the folder's files.
	Include string
	// Bindings are all that the files hold by now.
	Bindings   []binding.Settings
	IgnoreUses []code.Ignore
}

// Check fails where [Folder.Update] would for the files as they are, so that nobody waits for the workspaces in vain.
func (f Folder) Check() error {
	_, err := f.read()
	return err
}

func (f Folder) read() (*config.Folder, error) {
	return config.ReadFolder(f.Main, f.Dir, f.Organization)
}

// Update adds the bindings that the workspaces' code calls for, and a main file if there is none. everyWorkspace says that
// the workspaces are all that the token can list.
func (f Folder) Update(workspaces []Workspace, everyWorkspace bool) (*Result, error) {
	files, err := f.read()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil { //nolint:gosec // The umask decides, and bindings hold no secret.
		return nil, fmt.Errorf("creating the folder: %w", err)
	}
	result, include := &Result{WroteMain: !files.HasMain}, config.IncludeOf(f.Main, f.Dir)
	if result.WroteMain {
		if err := replaceFile(f.Main, mainText(f.Address, f.Organization, include)); err != nil {
			return nil, err
		}
	}
	u := newUpdate(f, files)
	byName := func(a, b Workspace) int { return cmp.Compare(a.Name, b.Name) }
	for _, w := range slices.SortedFunc(slices.Values(workspaces), byName) {
		u.workspace(w)
	}
	if everyWorkspace {
		u.noteUnlisted()
	}

	if files, err = f.read(); err != nil {
		return nil, err
	}
	result.Changes, result.Bindings, result.IgnoreUses = u.changes, files.Bindings, files.IgnoreUses
	for _, file := range files.Files {
		if result.Faults = append(result.Faults, file.Faults...); !file.Included && filepath.Ext(file.Path) == ".yaml" {
			result.Include = include
		}
	}
	return result, nil
}
