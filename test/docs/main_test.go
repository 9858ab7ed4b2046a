// Package docs checks all of the project's Markdown: its commands, their output and its links.
package docs

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/wobump/wobump/test/built"
)

const root = "../.."

func TestMain(m *testing.M) { built.Main(m, root, "wobump", "sandbox") }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// markdown returns each page by its path.
func markdown(t *testing.T) map[string]string {
	t.Helper()
	pages := files(t, ".md")
	if pages["README.md"] == "" || pages["docs/getting-started.md"] == "" {
		t.Fatal("the project's Markdown was not found")
	}
	return pages
}

// files returns the text of each file with one of the extensions, by its path. Hidden folders are left out, since they hold
// other projects' tools.
func files(t *testing.T, extensions ...string) map[string]string {
	t.Helper()
	project, texts := os.DirFS(root), map[string]string{}
	must(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !slices.Contains(extensions, path.Ext(name)):
			return nil
		}
		text, err := fs.ReadFile(project, name)
		texts[name] = string(text)
		return err
	}))
	return texts
}
