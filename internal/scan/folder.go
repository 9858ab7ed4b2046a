package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/smallfile"
)

// A tree is the disk, a workspace's archive or a module's archive.
type tree struct {
	files fs.FS
	// name is shown before the path of each file.
	name string
	// edited has the contents that stand in for those of some files, by their real paths.
	edited map[string][]byte
	// parsed is shared with the tree's edited copies.
	parsed map[parsedFile]*hclsyntax.Body
}

func newTree(files fs.FS, name string) *tree {
	return &tree{files: files, name: name, parsed: map[parsedFile]*hclsyntax.Body{}}
}

// realPath follows links only on disk. It leaves a path that does not exist as it is.
func (t *tree) realPath(name string) string {
	if _, isDisk := t.files.(disk); !isDisk {
		return name
	}
	absolute, err := filepath.Abs(name)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return name
	}
	return filepath.ToSlash(absolute)
}

// disk takes any path that the operating system does, since a person's modules may lie anywhere.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// archive refuses each path that would leave its files, whether or not they would refuse it themselves.
type archive struct{ files fs.FS }

func (a archive) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	return a.files.Open(name)
}

// A location is a file or a folder in a tree.
type location struct {
	*tree
	path string
}

func onDisk(name string) location { return location{newTree(disk{}, ""), filepath.ToSlash(name)} }

func inArchive(files fs.FS, name, dir string) location {
	return location{newTree(archive{files}, name), path.Join(".", dir)}
}

// join follows a path from a folder. Terraform takes either kind of slash.
func (l location) join(name string) location {
	if name = strings.ReplaceAll(name, `\`, "/"); path.IsAbs(name) || filepath.IsAbs(name) {
		return location{l.tree, name}
	}
	return location{l.tree, path.Join(l.path, name)}
}

func (l location) String() string {
	if l.name == "" {
		return l.path
	}
	return path.Join(l.name, l.path)
}

// list returns, sorted by name, the files of a folder whose names pass a test.
func (l location) list(wanted func(name string) bool) ([]location, error) {
	entries, err := fs.ReadDir(l.files, l.path)
	if err != nil {
		return nil, fmt.Errorf("the folder %s cannot be read: %w", l, smallfile.WithoutPath(err))
	}
	var files []location
	for _, entry := range entries {
		if !entry.IsDir() && wanted(entry.Name()) {
			files = append(files, location{l.tree, path.Join(l.path, entry.Name())})
		}
	}
	return files, nil
}

// read refuses what might never end, such as a pipe.
func (l location) read() (content []byte, err error) {
	if len(l.edited) > 0 {
		if content, ok := l.edited[l.realPath(l.path)]; ok {
			return smallfile.Text(content), nil
		}
	}
	switch info, statErr := fs.Stat(l.files, l.path); {
	case statErr != nil:
		err = statErr
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		err = smallfile.TooLargeError(maxFileSize)
	default:
		content, err = fs.ReadFile(l.files, l.path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", l, smallfile.WithoutPath(err))
	}
	return smallfile.Text(content), nil
}

// Needs reports whether [Workspace] may read the file at a path of an archive.
func Needs(name string) bool {
	base := path.Base(name)
	return isCode(base) || isStandardVarFile(base) || isAutomaticVarFile(base) || strings.HasSuffix("/"+name, "/"+moduleManifest)
}

// hasEnding reports whether a name ends in ending, or in ending and ".json".
func hasEnding(name, ending string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ending)
}

func isCode(name string) bool { return hasEnding(name, ".tf") && !strings.HasPrefix(name, ".") }

func isOpenTofuCode(name string) bool {
	return hasEnding(name, ".tofu") && !strings.HasPrefix(name, ".")
}

func isOverride(name string) bool { return hasEnding("_"+path.Base(name), "_override.tf") }

func isStandardVarFile(name string) bool {
	return strings.TrimSuffix(name, ".json") == "terraform.tfvars"
}

func isAutomaticVarFile(name string) bool { return hasEnding(name, ".auto.tfvars") }
