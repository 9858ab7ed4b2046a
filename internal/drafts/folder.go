package drafts

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/discover"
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
}

// Configured returns what the files say of uses. It fails where [Folder.Update] would for the files as they are.
func (f Folder) Configured() (discover.Configured, error) {
	files, err := f.read()
	if err != nil {
		return discover.Configured{}, err
	}
	return discover.Configured{Bindings: files.Bindings, IgnoreUses: files.IgnoreUses}, nil
}

func (f Folder) read() (*config.Folder, error) {
	return config.ReadFolder(f.Main, f.Dir, f.Organization)
}

// Update adds the drafts of a report, and a main file if there is none. It reads the files anew, since a discovery takes minutes.
func (f Folder) Update(report *discover.Report) (*Result, error) {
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
	for _, w := range report.Workspaces {
		u.workspace(w)
	}
	if report.Selection.String() == "" {
		u.noteUnlisted()
	}

	if files, err = f.read(); err != nil {
		return nil, err
	}
	result.Changes = u.changes
	for _, file := range files.Files {
		if result.Faults = append(result.Faults, file.Faults...); !file.Included && filepath.Ext(file.Path) == ".yaml" {
			result.Include = include
		}
	}
	return result, nil
}
