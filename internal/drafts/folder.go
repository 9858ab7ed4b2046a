package drafts

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/discover"
	"github.com/wobump/wobump/internal/lists"
)

// A Folder is where an organization's bindings are kept.
type Folder struct {
	Dir string
	// Main is the path of the server's main file, which need not exist.
	Main string
	// Address and Organization are those of its first organization.
	Address, Organization string
}

// A Result is what [Folder.Update] found and did.
type Result struct {
	Changes []Change
	// Faults are those of the files that were left alone. The main file has one if it does not include the whole folder.
	Faults config.Faults
	// WroteMain is set if there was no main file.
	WroteMain bool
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
	result := &Result{WroteMain: !files.HasMain}
	if result.WroteMain {
		if err := replaceFile(f.Main, mainText(f.Address, f.Organization, config.IncludeOf(f.Main, f.Dir, ".yaml"))); err != nil {
			return nil, err
		}
	}
	u := newUpdate(f, files)
	for _, w := range report.Workspaces {
		u.workspace(w)
	}
	if report.Selection.String() == "" {
		u.noteUnlisted(report.Qualifier)
	}

	if files, err = f.read(); err != nil {
		return nil, err
	}
	result.Changes = u.changes
	var missing []string
	for _, file := range files.Files {
		if result.Faults = append(result.Faults, file.Faults...); !file.Included {
			missing = append(missing, strconv.Quote(config.IncludeOf(f.Main, f.Dir, filepath.Ext(file.Path))))
		}
	}
	if len(missing) > 0 {
		result.Faults = append(result.Faults, config.Fault{
			File: f.Main, Key: "include", Cause: "it leaves out files in " + f.Dir + ", so wobump seed, wobump check and the server do not see the bindings in them",
			Remedy: "add " + strings.Join(lists.Union(missing), " and "),
		})
	}
	return result, nil
}
