package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/smallfile"
)

// A Folder is a configuration as it would be if it included every YAML file of a folder. Its bindings are all that could be
// read, even from a file with faults.
type Folder struct {
	Located
	// HasMain is false if there is no main file, and the settings are the defaults.
	HasMain bool
	// Files are those that the main file includes, and then the rest of the folder's.
	Files []File
}

// A File is a file of bindings.
type File struct {
	Path string
	// Content is nil if the file could not be read.
	Content  []byte
	Included bool
	Faults   Faults
}

// ReadFolder reads the main file if there is one, the files that it includes, and the others in dir, which need not exist. It
// fails only if dir cannot be listed, or if the main file has faults or is for another organization.
func ReadFolder(mainPath, dir, organization string) (*Folder, error) {
	_, err := os.Lstat(mainPath)
	folder, main := &Folder{HasMain: !errors.Is(err, fs.ErrNotExist)}, defaultMain(mainPath)
	if folder.HasMain {
		main = parseMain(read(mainPath))
	}
	if named := main.Terraform.Organization; named != "" && !strings.EqualFold(named, organization) {
		main.root.child("terraform", "organization").reject("this configuration is not for the organization "+strconv.Quote(organization), "use that organization's configuration, or another folder")
	}
	main.Terraform.Organization = organization
	l := &loader{dir: filepath.Dir(mainPath), purpose: ToRead, lookupEnv: func(string) (string, bool) { return "", false }}
	folder.Config = l.serverSettings(main)

	included := l.includedPaths(main.Include, main.root)
	others, err := yamlFiles(dir, append([]string{mainPath}, included...))
	if err != nil {
		return nil, fmt.Errorf("the folder %s cannot be read: %w; name a folder that you may read and write", dir, smallfile.WithoutPath(err))
	}
	files := []bindingsFile{{main.root, main.Bindings}}
	for i, path := range slices.Concat(included, others) {
		raw := read(path)
		files = append(files, parseIncluded(raw, files[i].root.doc.aliased))
		folder.Files = append(folder.Files, File{Path: path, Content: raw.content, Included: i < len(included)})
	}
	folder.Bindings, folder.places = bindings(files, folder.Scope())
	if faults := main.root.doc.faults; len(faults) > 0 {
		return nil, faults.sorted(mainPath)
	}
	for i, f := range files[1:] {
		folder.Files[i].Faults = f.root.doc.faults.sorted(f.root.doc.name)
	}
	return folder, nil
}

// yamlFiles passes over hidden files, as an include does.
func yamlFiles(dir string, except []string) (paths []string, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	seen := map[string]bool{}
	for _, path := range except {
		seen[realPath(path)] = true
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isYAML := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path))
		if id := realPath(path); isYAML && !isHidden(path) && !isFolder(path) && !seen[id] {
			paths, seen[id] = append(paths, path), true
		}
	}
	return paths, nil
}

// IncludeOf returns the entry of include with which a main file names those of a folder's files that have an extension.
func IncludeOf(mainPath, dir, extension string) string {
	from, _ := filepath.Abs(filepath.Dir(mainPath)) // Only a deleted working directory fails, and then so does Rel.
	to, _ := filepath.Abs(dir)
	if relative, err := filepath.Rel(from, to); err == nil {
		dir = relative
	}
	entry := filepath.ToSlash(filepath.Join(escapeWildcards.Replace(dir), "*"+extension))
	if rest, found := strings.CutPrefix(entry, "~"); found {
		return "[~]" + rest // A leading ~ is refused as a mistake.
	}
	return entry
}

// ParseFile reads the content of an included file. The error is a [Faults], whose faults have no file.
func (s Scope) ParseFile(content []byte) ([]binding.Settings, error) {
	if len(content) > maxFileSize {
		return nil, Faults{{Cause: "the file is too large", Remedy: spreadBindings}}
	}
	f := parseIncluded(rawFile{content: content}, 0)
	all, _ := bindings([]bindingsFile{f}, s)
	if faults := f.root.doc.faults; len(faults) > 0 {
		return nil, faults.sorted("")
	}
	return all, nil
}
