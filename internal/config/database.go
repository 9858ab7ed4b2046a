package config

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// connectionString matches a database's URL, and PostgreSQL's other form, "host=db user=me".
var connectionString = regexp.MustCompile(`(?i)://|(?:^|\s)(?:host|dbname|user|password)=`)

// database returns the path of the SQLite file, which need not exist yet.
func (e environment) database(root, override *node) string {
	const remedy = "write the path of a file, such as wobump.db"
	n := cmp.Or(override, root.get("database"), &node{place: root.placeOf("database"), text: "wobump.db"})
	path := e.path(n)
	if override == nil {
		path = e.resolve(path)
	}
	switch {
	case n.text == "":
		e.reject(n, "it is empty", "write the path of a SQLite file, or remove the key")
	case connectionString.MatchString(n.text):
		e.reject(n, "only SQLite is supported", remedy)
	case strings.Contains(n.text, ":memory:"):
		e.reject(n, "a database in memory would forget each counter's highest value", remedy)
	case isFolder(path), os.IsPathSeparator(n.text[len(n.text)-1]):
		e.reject(n, "it is a folder", remedy)
	case !isFolder(filepath.Dir(path)):
		e.reject(n, "its folder does not exist", "create the folder, or mend the path")
	}
	return path
}
