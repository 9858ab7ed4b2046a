package sim

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code is the content of a configuration or a module: [Files], or an [Archive].
type Code interface {
	// Pack returns what a download holds.
	Pack() Archive
}

// Files are the texts of files, by their paths with forward slashes.
type Files map[string]string

// Archive is a .tar.gz, or whatever a test wants served in place of one.
type Archive []byte

// Pack implements [Code].
func (a Archive) Pack() Archive { return slices.Clone(a) }

// Pack implements [Code].
func (f Files) Pack() Archive { return f.WithLinks(nil) }

// With returns a copy in which one file is added or replaced.
func (f Files) With(path, text string) Files {
	edited := Files{}
	maps.Copy(edited, f)
	edited[path] = text
	return edited
}

// WithLinks packs the files along with symbolic links, which are given as targets by path. No path is checked.
func (f Files) WithLinks(links map[string]string) Archive {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	var failure error
	add := func(header tar.Header, text string) {
		header.Mode, header.Size = 0o644, int64(len(text))
		failure = errors.Join(failure, archive.WriteHeader(&header))
		_, err := archive.Write([]byte(text))
		failure = errors.Join(failure, err)
	}
	for _, path := range slices.Sorted(maps.Keys(f)) {
		add(tar.Header{Typeflag: tar.TypeReg, Name: path}, f[path])
	}
	for _, path := range slices.Sorted(maps.Keys(links)) {
		add(tar.Header{Typeflag: tar.TypeSymlink, Name: path, Linkname: links[path]}, "")
	}
	if err := errors.Join(failure, archive.Close(), zipped.Close()); err != nil {
		panic(fmt.Sprintf("sim: packing files: %v", err))
	}
	return packed.Bytes()
}
