package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
)

// A Fingerprinter tells when the files of a configuration change. It is not for concurrent use.
type Fingerprinter struct {
	// Path is the main file's.
	Path string

	// include is kept with the digest of the file that held it, to save parsing thousands of
	// unchanged bindings at every poll.
	include []string
	parsed  [sha256.Size]byte
	// unused is that parse, until a load has taken it over.
	unused *parsedFile
}

// Load is [Load], with the fingerprint of what it loads. That is taken first, so that an edit
// during the load is not missed.
func (f *Fingerprinter) Load(flags Flags, lookupEnv func(string) (string, bool)) (cfg *Config, fingerprint string, err error) {
	fingerprint = f.Take()
	l := &loader{dir: filepath.Dir(f.Path), main: f.unused}
	f.unused = nil
	cfg, err = l.load(f.Path, ToServe, flags, lookupEnv)
	return cfg, fingerprint, err
}

// Take digests the main file and the files that it includes now. The result differs whenever their
// content or their set does, or one becomes unreadable.
func (f *Fingerprinter) Take() string {
	digest := sha256.New()
	content := digestFile(digest, f.Path)

	l := &loader{dir: filepath.Dir(f.Path)}
	main := &node{place: place{file: f.Path}, fields: map[string]*node{"include": f.includeList(content)}}
	for _, included := range l.includedPaths(main) {
		digestFile(digest, included)
	}
	fmt.Fprint(digest, l.faults)
	return hex.EncodeToString(digest.Sum(nil))
}

func digestFile(digest io.Writer, path string) []byte {
	content, err := readFile(path)
	fmt.Fprintf(digest, "%q %x %v\n", path, sha256.Sum256(content), err)
	return content
}

// includeList returns a new list each time, since reading one marks its faults.
func (f *Fingerprinter) includeList(content []byte) *node {
	if digest := sha256.Sum256(content); digest != f.parsed {
		f.parsed, f.include, f.unused = digest, nil, parseMain(f.Path, content)
		for _, entry := range f.unused.root.get("include").list() {
			f.include = append(f.include, entry.text)
		}
	}
	list := &node{kind: listNode}
	for _, entry := range f.include {
		list.items = append(list.items, &node{kind: textNode, text: entry})
	}
	return list
}
