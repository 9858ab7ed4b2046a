// Package smallfile reads the files that an operator names. Its errors never quote a path, since
// people paste credentials where a path belongs.
package smallfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A TooLargeError is the limit, in bytes, that a file exceeds.
type TooLargeError int64

func (limit TooLargeError) Error() string {
	if limit >= 1<<20 {
		return fmt.Sprintf("it is larger than %d MiB", limit>>20)
	}
	return fmt.Sprintf("it is larger than %d KiB", limit>>10)
}

// Read returns a file of at most limit bytes. It refuses what might never end, such as a pipe.
func Read(path string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, WithoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, TooLargeError(limit)
	}
	content, err := os.ReadFile(path)
	return content, WithoutPath(err)
}

// WithoutPath returns the cause of an error from package os.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
