package config

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
)

// A Fingerprinter tells when the files of a configuration change. It is not for concurrent use.
type Fingerprinter struct {
	// Path is the main file's.
	Path string

	// include is the main file's list of that name. It is read again only when mainDigest changes,
	// since parsing thousands of bindings takes a second.
	include    []string
	mainDigest string
	// parsed saves the next Load from parsing the same main file again.
	parsed *mainFile
}

// Load is [Load], with the fingerprint of what it loads. That is taken first, so that an edit
// during the load is not missed.
func (f *Fingerprinter) Load(flags Flags, lookupEnv func(string) (string, bool)) (cfg *Config, fingerprint string, err error) {
	fingerprint = f.Take()
	if f.parsed == nil {
		f.parsed = parseMain(read(f.Path))
	}
	located, err := load(f.parsed, ToServe, flags, lookupEnv)
	f.parsed = nil
	return located.Config, fingerprint, err
}

// Take digests the main file and the files that it includes now. The result differs whenever their
// content or their set does, or one becomes unreadable.
func (f *Fingerprinter) Take() string {
	if main := read(f.Path); main.digest() != f.mainDigest {
		f.parsed = parseMain(main)
		f.mainDigest, f.include = main.digest(), f.parsed.Include
	}
	all := sha256.New()
	l, root := &loader{dir: filepath.Dir(f.Path)}, newDocument(f.Path)
	for _, path := range l.includedPaths(f.include, root) {
		fmt.Fprintln(all, read(path).digest())
	}
	fmt.Fprintln(all, f.mainDigest, root.doc.faults)
	return fmt.Sprintf("%x", all.Sum(nil))
}

func (r rawFile) digest() string {
	return fmt.Sprintf("%q %x %v", r.path, sha256.Sum256(r.content), r.err)
}
