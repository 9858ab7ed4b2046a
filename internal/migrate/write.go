package migrate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/smallfile"
)

// Write replaces the files on disk: all of them, or none. Each new text is first stored beside its file, so that a full disk or a
// folder that is read-only shows before any file has changed.
func (m *Migration) Write() error { return m.write(os.Rename) }

func (m *Migration) write(rename func(from, to string) error) error {
	var after, before []string
	defer func() {
		for _, name := range slices.Concat(after, before) {
			_ = os.Remove(name) // Those that were put in place are gone already.
		}
	}()
	for _, f := range m.Files {
		mode, err := f.writableMode()
		if err == nil {
			after, err = storeBeside(after, f.Name, f.After, mode)
		}
		if err == nil {
			before, err = storeBeside(before, f.Name, f.Before, mode)
		}
		if err != nil {
			return fmt.Errorf("no file was changed, because %s cannot be replaced: %w", f.Name, smallfile.WithoutPath(err))
		}
	}
	for i, f := range m.Files {
		if err := rename(after[i], f.Name); err != nil {
			return m.restore(before[:i], fmt.Errorf("%s cannot be replaced: %w", f.Name, err), rename)
		}
	}
	return nil
}

// restore puts back the first files, after the next could not be replaced.
func (m *Migration) restore(before []string, cause error, rename func(from, to string) error) error {
	var changed []string
	for i, name := range before {
		if rename(name, m.Files[i].Name) != nil {
			changed = append(changed, m.Files[i].Name)
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("%w; wobump could not undo its edits, so restore %s from version control", cause, strings.Join(changed, ", "))
	}
	return fmt.Errorf("no file was changed, because %w", cause)
}

// writableMode fails for a file that somebody has protected, or has edited since it was read.
func (f File) writableMode() (fs.FileMode, error) {
	info, err := os.Stat(f.Name)
	if err != nil {
		return 0, err
	}
	if info.Mode()&0o200 == 0 {
		return 0, errors.New("it is read-only; make it writable")
	}
	if now, err := os.ReadFile(f.Name); err != nil || !bytes.Equal(now, f.Before) {
		return 0, errors.New("it changed after wobump read it; run wobump migrate again")
	}
	return info.Mode().Perm(), nil
}

// storeBeside writes a hidden file in another's folder, and adds its name to a list, even if the writing fails.
func storeBeside(names []string, other string, content []byte, mode fs.FileMode) ([]string, error) {
	file, err := os.CreateTemp(filepath.Dir(other), ".wobump-*")
	if err != nil {
		return names, err
	}
	_, err = file.Write(content)
	return append(names, file.Name()), cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close())
}
