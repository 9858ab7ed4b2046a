package drafts

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/smallfile"
)

// reserved matches the names that Windows keeps for devices, so that Git could not check such a file out there.
var reserved = regexp.MustCompile(`^(aux|con|nul|prn|(com|lpt)\d)$`)

// write adds entries to NAME.yaml. If that is not a plain file that can take them at its end, it goes on to NAME.2.yaml,
// which is no other workspace's, since a name has no dot.
func (u *update) write(entries string, added []binding.Settings) (string, error) {
	const mostFiles = 100
	// It has been parsed, so the slash after an organization is the only part of a path that it can hold.
	stem := strings.ReplaceAll(strings.ToLower(string(added[0].Workspace)), "/", "+")
	if reserved.MatchString(stem) {
		stem += "+"
	}
	taken, err := os.ReadDir(u.Dir)
	if err != nil {
		return "", err
	}
	for n := 1; n <= mostFiles; n++ {
		name := stem + ".yaml"
		if n > 1 {
			name = fmt.Sprintf("%s.%d.yaml", stem, n)
		}
		path, content, before := filepath.Join(u.Dir, name), []byte(nil), []binding.Settings(nil)
		if i := slices.IndexFunc(taken, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
			path = filepath.Join(u.Dir, taken[i].Name())
			if content, before, err = u.present(path, taken[i]); err != nil {
				continue
			}
		}
		if content = extend(content, entries); holdsJust(u.files.Scope(), content, append(before, added...)) {
			return path, replaceFile(path, content)
		}
	}
	return "", errors.New("wobump found no file that it can safely add the workspace's bindings to; write them by hand")
}

// present reads a file anew, so that an edit of the last seconds is not lost. It fails for one that must be left alone.
func (u *update) present(path string, e fs.DirEntry) ([]byte, []binding.Settings, error) {
	// The main file is not among the files, though it may lie in the folder.
	isKnown := slices.ContainsFunc(u.files.Files, func(f config.File) bool { return len(f.Faults) == 0 && sameFile(f.Path, path) })
	if !isKnown || !e.Type().IsRegular() {
		return nil, nil, errors.New("it is not a regular file of bindings")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	bindings, err := u.files.Scope().ParseFile(content)
	return content, bindings, err
}

func sameFile(a, b string) bool {
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// replaceFile writes a file at one stroke, since a server may be watching, and keeps its permissions. The temporary file is
// hidden, so that no include matches it.
func replaceFile(path string, content []byte) error {
	temporary := filepath.Join(filepath.Dir(path), ".wobump-"+rand.Text())
	file, err := os.Create(temporary)
	if err == nil {
		defer os.Remove(temporary)
		_, err = file.Write(content)
		if old, statErr := os.Stat(path); statErr == nil {
			err = errors.Join(err, file.Chmod(old.Mode().Perm()))
		}
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, smallfile.WithoutPath(err))
	}
	return nil
}
