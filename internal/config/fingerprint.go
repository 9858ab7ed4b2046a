package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"
)

// Fingerprint digests the main file and the files that it includes now. It differs whenever their
// content or their set does, or one becomes unreadable. Take it before [Load], so that an edit
// between the two is not missed.
func Fingerprint(path string) string {
	digest := sha256.New()
	content := digestFile(digest, path)

	l := &loader{dir: filepath.Dir(path)}
	main := &node{place: place{file: path}, fields: map[string]*node{"include": includeList(content)}}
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

type includeEntries struct {
	digest  [sha256.Size]byte // of the file that holds them
	entries []string
}

// lastInclude saves parsing thousands of unchanged bindings at every poll.
var lastInclude atomic.Pointer[includeEntries]

// includeList returns a list of the caller's own, since reading one marks its faults.
func includeList(content []byte) *node {
	last, digest := lastInclude.Load(), sha256.Sum256(content)
	if last == nil || last.digest != digest {
		last = &includeEntries{digest: digest}
		for _, entry := range new(loader).parse("", content).get("include").list() {
			last.entries = append(last.entries, entry.text)
		}
		lastInclude.Store(last)
	}
	list := &node{kind: listNode}
	for _, entry := range last.entries {
		list.items = append(list.items, &node{kind: textNode, text: entry})
	}
	return list
}
