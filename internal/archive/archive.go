// Package archive reads chosen files from a .tar.gz stream into memory, under limits. It writes nothing to disk, and no
// path or link leads out of an archive.
package archive

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"
)

// An Archive holds the files that were wanted and all links, by their paths from its top.
type Archive struct {
	Files map[string][]byte
	// Links has each link's target, relative to the link's folder.
	Links map[string]string
	// Size is about the memory that the archive takes.
	Size int64
}

// Limits bound the reading of one archive. All but Entries are in bytes.
type Limits struct {
	Packed, Unpacked, Kept int64
	Entries                int
}

// A ContentError says why an archive will never be read. It is a clause that follows "the archive", and quotes nothing.
type ContentError string

func (e ContentError) Error() string { return "the archive " + string(e) }

// entrySize is about the memory that a kept entry takes besides its name and content.
const entrySize = 128

// Read keeps the files whose paths are wanted. Its error is either a [ContentError] or the stream's own.
func Read(stream io.Reader, limits Limits, wanted func(path string) bool) (*Archive, error) {
	packed := &limitedReader{from: stream, left: limits.Packed, exceeded: tooLarge("is larger than", limits.Packed)}
	a, err := unpack(packed, limits, wanted)
	if _, explained := errors.AsType[ContentError](err); err == nil || explained {
		return a, err
	}
	if packed.failure != nil {
		return nil, packed.failure
	}
	return nil, ContentError("is damaged, or is not a .tar.gz file")
}

func unpack(packed io.Reader, limits Limits, wanted func(string) bool) (*Archive, error) {
	inflated, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	unpacked := &limitedReader{from: inflated, left: limits.Unpacked, exceeded: tooLarge("unpacks to more than", limits.Unpacked)}
	entries := tar.NewReader(unpacked)
	a := &Archive{Files: map[string][]byte{}, Links: map[string]string{}}
	for range limits.Entries + 1 {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// The checksum comes last. Some tools pad the stream after it.
			if _, err := io.Copy(io.Discard, unpacked); err != nil && !errors.Is(err, gzip.ErrHeader) {
				return nil, err
			}
			return a, nil
		}
		if err == nil {
			err = a.add(header, entries, limits.Kept, wanted)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, ContentError(fmt.Sprintf("has more than %d entries", limits.Entries))
}

// add lets an entry replace an earlier one of the same path, as unpacking would.
func (a *Archive) add(header *tar.Header, content io.Reader, room int64, wanted func(string) bool) error {
	name, target := fromTop(header.Name), header.Linkname
	isLink := header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink
	if header.Typeflag == tar.TypeLink {
		if fromTop(target) == name {
			return nil // GNU tar writes this for a file that it was given twice.
		}
		target = strings.Repeat("../", strings.Count(name, "/")) + fromTop(target)
	}
	switch {
	case name == ".." || strings.HasPrefix(name, "../"):
		return ContentError("has a path that points outside the archive")
	case !isLink && (!header.FileInfo().Mode().IsRegular() || !wanted(name)):
		return nil
	case strings.Contains(name, `\`) || !utf8.ValidString(name):
		return ContentError("has a path with a backslash, or one that is not UTF-8")
	}
	size := max(0, min(header.Size, room))
	if a.Size += size + int64(len(name)+len(target)+entrySize); a.Size > room {
		return tooLarge("has code and links that add up to more than", room)
	}
	name = strings.Clone(name) // It may be a part of a much larger header.
	delete(a.Files, name)
	delete(a.Links, name)
	if isLink {
		a.Links[name] = strings.Clone(target)
		return nil
	}
	a.Files[name] = make([]byte, size)
	_, err := io.ReadFull(content, a.Files[name])
	return err
}

// fromTop drops a leading slash, as HCP Terraform does when it unpacks.
func fromTop(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }

func tooLarge(clause string, limit int64) ContentError {
	return ContentError(fmt.Sprintf("%s %d MiB", clause, limit>>20))
}

// A limitedReader fails past its limit, where io.LimitedReader would feign an end.
type limitedReader struct {
	from     io.Reader
	left     int64
	exceeded error
	// failure is the error of the reader below, which those above may report as damage.
	failure error
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if r.left -= int64(n); r.left < 0 {
		return 0, r.exceeded
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.failure = err
	}
	return n, err
}
