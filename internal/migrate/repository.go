package migrate

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/wobump/wobump/internal/lists"
)

// maxEntries is how many files and folders are searched for other callers. docs/reference/migrating.md states it.
const maxEntries = 200_000

// A repository is the Terraform code around the named root modules, which a rewrite of a shared module affects too. All of its
// keys are real paths.
type repository struct {
	// callers has the folders that call each folder as a module.
	callers map[string][]string
	// names spell the folders as the named roots would.
	names map[string]string
	// links has the name of a link to each file that has one.
	links map[string]string
}

func newRepository() *repository {
	return &repository{map[string][]string{}, map[string]string{}, map[string]string{}}
}

// search adds the code around a root module, and its own, which may lie in a hidden folder or behind a link.
func (r *repository) search(root *rootModule) error {
	err := r.walk(root, topOf(root))
	for _, s := range root.scopes {
		err = cmp.Or(err, r.walk(root, s.dir))
	}
	return err
}

func (r *repository) walk(root *rootModule, top string) error {
	if _, searched := r.names[root.RealPath(top)]; searched {
		return nil
	}
	var entries int
	return fs.WalkDir(root.Files(), top, func(name string, entry fs.DirEntry, unreadable error) error {
		switch entries++; {
		case entries > maxEntries:
			return fmt.Errorf("%s has more than %d files and folders, which is too many to search for other callers of the modules; run wobump migrate in a fresh clone", top, maxEntries)
		case unreadable != nil:
			return fs.SkipDir // It is no part of the user's checkout.
		case entry.IsDir() && name != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
			r.names[root.RealPath(name)] = name
		case isCode(entry.Name()):
			r.addFile(root, name, entry)
		}
		return nil
	})
}

func (r *repository) addFile(root *rootModule, name string, entry fs.DirEntry) {
	dir := path.Dir(name)
	if entry.Type() == fs.ModeSymlink {
		r.links[root.RealPath(name)] = name
	}
	caller := root.RealPath(dir)
	if !isParsed(name) {
		// No rewrite reaches a call in such a file, so it counts as another root's.
		caller = path.Join(caller, entry.Name())
		r.names[caller] = name
	}
	for _, source := range sourcesIn(root, name) {
		if source, isLocal := localSource(source); isLocal {
			called := root.RealPath(path.Join(dir, source))
			r.callers[called] = append(r.callers[called], caller)
		}
	}
}

// sourceArgument finds the calls of local modules in either syntax, and in a file that does not parse.
var sourceArgument = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(\.[^"\n]*)"`)

// sourcesIn returns the sources that a file names outside its comments. Where comments cannot be told, theirs count too, which is safe.
func sourcesIn(root *rootModule, name string) (sources []string) {
	text, _ := root.Read(name) // Terraform could not read it either.
	matches := sourceArgument.FindAllSubmatchIndex(text, -1)
	if len(matches) == 0 {
		return nil
	}
	_, body, err := root.Parse(name)
	for _, at := range matches {
		if err != nil || body.AttributeAtPos(hcl.Pos{Byte: at[0]}) != nil {
			sources = append(sources, string(text[at[2]:at[3]]))
		}
	}
	return sources
}

// topOf returns the top of the Git repository that holds a root module. Without one, it is the nearest folder that holds the
// root and all of its modules.
func topOf(root *rootModule) string {
	if root.IsArchive() {
		return "."
	}
	var top string
	for dir := root.Dir(); ; dir = path.Join(dir, "..") {
		realPath := root.RealPath(dir)
		holds := func(s *scope) bool { return strings.HasPrefix(s.realPath+"/", strings.TrimSuffix(realPath, "/")+"/") }
		if top == "" && lists.All(root.scopes, holds) {
			top = dir
		}
		if _, err := fs.Stat(root.Files(), path.Join(dir, ".git")); err == nil && top != "" {
			return dir
		}
		if root.RealPath(path.Join(dir, "..")) == realPath {
			return cmp.Or(top, root.Dir())
		}
	}
}

// rootsOf returns the folders that nothing calls, and that lead to a module's folder.
func (r *repository) rootsOf(realPath string) (roots []string) {
	seen := map[string]bool{realPath: true}
	for queue := []string{realPath}; len(queue) > 0; queue = queue[1:] {
		if len(r.callers[queue[0]]) == 0 {
			roots = append(roots, queue[0])
		}
		for _, caller := range r.callers[queue[0]] {
			if !seen[caller] {
				seen[caller], queue = true, append(queue, caller)
			}
		}
	}
	return roots
}
