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
func (l *loader) includedPaths(include []string, main place) []string {
	var paths []string
	self, seen := realPath(main.doc.name), map[string]bool{}
	for i, entry := range include {
		at := main.child("include").item(i)
		var matched bool
		for _, path := range l.expand(entry, at) {
			id := realPath(path)
			if id == self {
				continue
			}
			if !seen[id] {
				paths = append(paths, path)
			}
			matched, seen[id] = true, true
		}
		if !matched {
			at.warn("the entry matches no file", "check the spelling; a relative path starts at this file's folder")
		}
	}
	return paths
}

// realPath is the same for any two paths to a file that exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (l *loader) expand(entry string, at place) []string {
	switch path := l.path(entry, at); {
	case at.rejected():
	case strings.Contains(entry, "**"):
		at.reject("** is not supported", "write a pattern for each depth, such as teams/*/*.yaml")
	case strings.ContainsAny(entry, wildcards):
		return l.glob(entry, at)
	case isFolder(path):
		at.reject("the path is a folder", "add a pattern, as in bindings.d/*.yaml")
	default:
		if _, err := os.Stat(path); err != nil {
			at.reject("the file cannot be read: "+smallfile.WithoutPath(err).Error(), "create the file, or fix the path; a relative path starts at this file's folder")
			return nil
		}
		return []string{path}
	}
	return nil
}

// glob may match nothing: a folder of bindings can be empty, and Git drops an empty folder.
func (l *loader) glob(entry string, at place) []string {
	// Glob takes a folder that it may not read for an empty one, which would drop its bindings.
	folder := filepath.Dir(entry[:strings.IndexAny(entry, wildcards)])
	if _, err := os.ReadDir(l.path(folder, at)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		at.reject("the folder cannot be read: "+smallfile.WithoutPath(err).Error(), "make it readable, or fix the path")
		return nil
	}

	pattern := entry
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(escapeWildcards.Replace(l.dir), pattern)
	}
	matches, err := filepath.Glob(pattern)
	if err != nil {
		at.reject("the pattern is malformed", "close each [ with a ]")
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
