package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// modified is fixed, and not the commit's time, so that a copy without git gives the same bytes.
var modified = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// pack returns a zip file or a gzipped tar file that depends only on the files' names and contents, and on
// which are executable. The writers' AddFS would add owners, times and the umask, and GNU and BSD
// tar do not write the same bytes.
func pack(files fs.FS, extension string) []byte {
	var archive bytes.Buffer
	if extension == ".zip" {
		w := zip.NewWriter(&archive)
		eachFile(files, func(name string, mode fs.FileMode, content []byte) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
			header.SetMode(mode)
			file, err := w.CreateHeader(header)
			must(err)
			_, err = file.Write(content)
			must(err)
		})
		must(w.Close())
		return archive.Bytes()
	}
	zipped := gzip.NewWriter(&archive)
	w := tar.NewWriter(zipped)
	eachFile(files, func(name string, mode fs.FileMode, content []byte) {
		must(w.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(content)), ModTime: modified}))
		_, err := w.Write(content)
		must(err)
	})
	must(errors.Join(w.Close(), zipped.Close()))
	return archive.Bytes()
}

func eachFile(files fs.FS, add func(name string, mode fs.FileMode, content []byte)) {
	must(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(err)
		mode := fs.FileMode(0o644)
		if info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		content, err := fs.ReadFile(files, name)
		must(err)
		add(name, mode, content)
		return nil
	}))
}
