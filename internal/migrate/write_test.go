package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAllFilesAreWrittenOrNone(t *testing.T) {
	t.Parallel()
	failing := func(calls ...int) func(from, to string) error {
		var call int
		return func(from, to string) error {
			if call++; slices.Contains(calls, call) {
				return errors.New("the disk has gone")
			}
			return os.Rename(from, to)
		}
	}
	for name, c := range map[string]struct {
		spoil   func(second string) error
		rename  func(from, to string) error
		want    files
		wantErr string
	}{
		"both":             {want: files{"a.tf": "new", "b.tf": "new"}},
		"one is read-only": {spoil: func(name string) error { return os.Chmod(name, 0o400) }, want: files{"a.tf": "old", "b.tf": "old"}, wantErr: "make it writable"},
		"one was edited": {
			spoil: func(name string) error { return os.WriteFile(name, []byte("edited"), 0o600) }, want: files{"a.tf": "old", "b.tf": "edited"}, wantErr: "changed after wobump read it",
		},
		"the second fails":     {rename: failing(2), want: files{"a.tf": "old", "b.tf": "old"}, wantErr: "no file was changed"},
		"so does putting back": {rename: failing(2, 3), want: files{"a.tf": "new", "b.tf": "old"}, wantErr: "a.tf from version control"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			files{"a.tf": "old", "b.tf": "old"}.writeTo(t, dir)
			first, second := filepath.Join(dir, "a.tf"), filepath.Join(dir, "b.tf")
			must(t, os.Chmod(first, 0o640)) // The mode must differ from a temporary file's.
			if c.spoil != nil {
				must(t, c.spoil(second))
			}
			if c.rename == nil {
				c.rename = os.Rename
			}
			err := (&Migration{Files: []File{{first, []byte("old"), []byte("new")}, {second, []byte("old"), []byte("new")}}}).write(c.rename)
			if (err != nil) != (c.wantErr != "") || !strings.Contains(fmt.Sprint(err), c.wantErr) {
				t.Errorf("got %v, want %q", err, c.wantErr)
			}
			entries, err := os.ReadDir(dir)
			must(t, err)
			got := files{}
			for _, entry := range entries {
				text, err := fs.ReadFile(os.DirFS(dir), entry.Name())
				must(t, err)
				got[entry.Name()] = string(text)
			}
			wantEqual(t, "the folder", c.want, got)
			info, err := os.Stat(first)
			must(t, err)
			wantEqual(t, "the mode", 0o640, info.Mode().Perm())
		})
	}
}
