package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/smallfile"
)

const wildcards = "*?["

// escapeWildcards keeps a folder's name from being read as a pattern.
var escapeWildcards = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// includedPaths returns each included file once, and never the main file, which *.yaml matches.
func (l *loader) includedPaths(main *node) []string {
	var paths []string
	self, seen := identity(main.file), map[string]bool{}
	for _, entry := range main.get("include").list() {
		var matched bool
		for _, path := range l.expand(entry) {
			id := identity(path)
			if id == self {
				continue
			}
			if !seen[id] {
				paths = append(paths, path)
			}
			matched, seen[id] = true, true
		}
		if !matched {
			l.warn(entry.place, "it matches no file", "check its spelling; it starts at this file's folder")
		}
	}
	return paths
}

// identity is the same for any two paths to a file that exists.
func identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (l *loader) expand(entry *node) []string {
	switch path := l.resolve(l.path(entry)); {
	case !entry.usable():
	case strings.Contains(entry.text, "**"):
		l.reject(entry, "** is not supported", "write a pattern for each depth, such as teams/*/*.yaml")
	case strings.ContainsAny(entry.text, wildcards):
		return l.glob(entry)
	case isFolder(path):
		l.reject(entry, "it is a folder", "add a pattern, as in bindings.d/*.yaml")
	default:
		if _, err := os.Stat(path); err != nil {
			l.reject(entry, "the file cannot be read: "+smallfile.WithoutPath(err).Error(), "create it or mend the path, which starts at this file's folder")
			return nil
		}
		return []string{path}
	}
	return nil
}

// glob may match nothing: a folder of bindings can be empty, and Git drops an empty folder.
func (l *loader) glob(entry *node) []string {
	// Glob takes a folder that it may not read for an empty one, which would drop its bindings.
	folder := filepath.Dir(entry.text[:strings.IndexAny(entry.text, wildcards)])
	if _, err := os.ReadDir(l.resolve(folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.reject(entry, "the folder cannot be read: "+smallfile.WithoutPath(err).Error(), "make it readable, or mend the path")
		return nil
	}

	pattern := entry.text
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(escapeWildcards.Replace(l.dir), pattern)
	}
	matches, err := filepath.Glob(pattern)
	if err != nil {
		l.reject(entry, "the pattern is malformed", "close each [ with a ]")
	}
	// As in a shell, a wildcard passes over hidden files, such as an editor's.
	return slices.DeleteFunc(matches, func(path string) bool {
		return isFolder(path) || isHidden(path) && !isHidden(pattern)
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
