package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"
)

// maxLinks is how many links Linux follows in one path.
const maxLinks = 40

// These do not match fs.ErrNotExist, since Terraform may well find a file where they are returned.
var (
	errLinkLeaves = errors.New("it is a link that points outside the archive")
	errLinkLoops  = errors.New("it is a link that is part of a loop of links")
	errLinkBroken = errors.New("it is a link to a file that is missing or is not Terraform code")
)

// FS returns the archive as a file system that follows links. It has only the folders that lead to a file or a link.
func (a *Archive) FS() (fs.FS, error) {
	// A zip file is the one file system in memory that the standard library offers outside tests.
	buffer := bytes.NewBuffer(make([]byte, 0, a.Size))
	w := zip.NewWriter(buffer)
	add := func(name string, mode fs.FileMode, content []byte) error {
		header := &zip.FileHeader{Name: name}
		header.SetMode(mode)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	var err error
	for name, content := range a.Files {
		err = errors.Join(err, add(name, 0, content))
	}
	for name := range a.Links {
		err = errors.Join(err, add(name, fs.ModeSymlink, nil))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	files, err := zip.NewReader(bytes.NewReader(buffer.Bytes()), int64(buffer.Len()))
	return linkedFS{files, a.Links}, err
}

type linkedFS struct {
	files fs.FS
	links map[string]string
}

// Open implements fs.FS.
func (l linkedFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	budget := maxLinks
	resolved, err := l.resolve(".", name, &budget)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return l.files.Open(resolved)
}

// resolve walks a path from a folder one name at a time, since ".." after a link leads to the parent of its target.
func (l linkedFS) resolve(at, name string, budget *int) (_ string, err error) {
	for step := range strings.SplitSeq(name, "/") {
		at = path.Join(at, step)
		target, isLink := l.links[at]
		switch {
		case at == ".." || path.IsAbs(target):
			return "", errLinkLeaves
		case !isLink:
			continue
		case *budget == 0:
			return "", errLinkLoops
		}
		*budget--
		if at, err = l.resolve(path.Dir(at), target, budget); err != nil {
			return "", err
		}
		if _, err := fs.Stat(l.files, at); err != nil {
			return "", errLinkBroken
		}
	}
	return at, nil
}
