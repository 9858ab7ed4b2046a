package terraform

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// ReadFiles returns the texts of all the files in a tree, by path.
func ReadFiles(tree fs.FS) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, path)
		files[path] = string(text)
		return err
	})
	return files, err
}

// Files returns the configuration, without what Terraform and this package have put beside it.
func (f *Folder) Files() map[string]string {
	f.editing.Lock()
	defer f.editing.Unlock()
	return maps.Clone(f.files)
}

// Write adds a file to the configuration, or replaces one.
func (f *Folder) Write(name, text string) error {
	f.editing.Lock()
	defer f.editing.Unlock()
	files := maps.Clone(f.files)
	files[name] = text
	return f.checkOut(files)
}

// checkOut makes files the configuration, unless they are nil.
func (f *Folder) checkOut(files map[string]string) (err error) {
	if files == nil || f.files != nil && maps.Equal(files, f.files) {
		return nil
	}
	f.schemas.Store(nil) // They may bring in the built-in provider.
	for name := range f.files {
		if _, kept := files[name]; !kept {
			err = errors.Join(err, os.Remove(filepath.Join(f.Dir, name)))
		}
	}
	for name, text := range files {
		// A file that is the same is left alone, because init adds to the lock file.
		if old, had := f.files[name]; !had || old != text {
			err = errors.Join(err, f.write(name, loosenAzurerm(text)))
		}
	}
	f.files = maps.Clone(files)
	return err
}

func (f *Folder) write(name, text string) error {
	path := filepath.Join(f.Dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}
