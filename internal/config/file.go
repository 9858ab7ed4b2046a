package config

import (
	"bytes"
	"errors"

	"github.com/wobump/wobump/internal/smallfile"
)

const maxFileSize = 8 << 20

// A parsedFile is a main file before it is validated.
type parsedFile struct {
	content []byte
	root    *node
	faults  Faults
}

func parseMain(path string, content []byte) *parsedFile {
	var l loader
	root := l.parse(path, content)
	return &parsedFile{content, root, l.faults}
}

// readMain returns nil if the file gives nothing to go on with.
func (l *loader) readMain(path string) *node {
	content, err := readFile(path)
	if err != nil {
		l.report(place{file: path}, "the file cannot be read: "+err.Error(), remedyFor(err, "create it, or give --config the path of a readable YAML file"))
		return nil
	}
	if l.main == nil || !bytes.Equal(l.main.content, content) {
		l.main = parseMain(path, content)
	}
	root := l.main.root
	l.faults = l.main.faults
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
			l.report(place{file: path}, "the file cannot be read: "+err.Error(), remedyFor(err, "make it readable, or take it out of include"))
			continue
		}
		if root := l.parse(path, content); root != nil && root.kind != nullNode {
			l.validate(root, schemas().included)
			roots = append(roots, root)
		}
	}
	return roots
}

func readFile(path string) ([]byte, error) { return smallfile.Read(path, maxFileSize) }

func remedyFor(err error, unreadable string) string {
	if _, tooLarge := errors.AsType[smallfile.TooLargeError](err); tooLarge {
		return "spread its bindings over included files"
	}
	return unreadable
}
