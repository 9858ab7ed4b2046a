package reader

import (
	"errors"

	"github.com/wobump/wobump/internal/archive"
)

const maxCached = 1000

// A cache keeps the archives of modules' versions, which never change. It starts again when it is full: that is rare,
// and costs one more download of each.
type cache struct {
	entries map[string]cached
	size    int64
}

type cached struct {
	archive *archive.Archive
	err     error
}

// get also keeps an [archive.ContentError], so that a faulty archive is not downloaded for each workspace that calls it.
func (c *cache) get(name string, fetch func() (*archive.Archive, error)) (*archive.Archive, error) {
	if found, ok := c.entries[name]; ok {
		return found.archive, found.err
	}
	a, err := fetch()
	var size int64
	if err == nil {
		size = a.Size
	} else if _, lasting := errors.AsType[archive.ContentError](err); !lasting {
		return nil, err
	}
	if c.entries == nil || len(c.entries) == maxCached || c.size+size > maxKept {
		*c = cache{entries: map[string]cached{}}
	}
	c.entries[name], c.size = cached{a, err}, c.size+size
	return a, err
}
