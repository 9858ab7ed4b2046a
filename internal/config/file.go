package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const maxFileSize = 8 << 20

// readMain returns nil if the file gives nothing to go on with.
func (l *loader) readMain(path string) *node {
	content, err := readFile(path)
	if err != nil {
		l.report(place{file: path}, "the file cannot be read: "+err.Error(), "give --config the path of a readable YAML file, and move a large one's bindings to included files")
		return nil
	}
	root := l.parse(path, content)
	switch {
	case root == nil:
		return nil
	case root.kind == nullNode:
		// A file is empty for a moment while it is saved, and a reload must not drop every binding.
		l.report(root.place, "the file is empty", `write the configuration; for no bindings, write "bindings: []"`)
		return nil
	}
	l.validate(root, schemas().main)
	if root.rejected {
		return nil
	}
	return root
}

// readIncluded returns the included files that could be parsed and are not empty.
func (l *loader) readIncluded(main *node) []*node {
	var roots []*node
	for _, path := range l.includedPaths(main) {
		content, err := readFile(path)
		if err != nil {
			l.report(place{file: path}, "the file cannot be read: "+err.Error(), "make it readable, split it if it is too large, or take it out of include")
			continue
		}
		if root := l.parse(path, content); root != nil && root.kind != nullNode {
			l.validate(root, schemas().included)
			roots = append(roots, root)
		}
	}
	return roots
}

// readFile refuses what might never end, such as a pipe. Its error does not quote the path.
func readFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	content, err := os.ReadFile(path)
	return content, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
