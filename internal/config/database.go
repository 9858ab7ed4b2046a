package config

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	postgresURL = regexp.MustCompile(`^(?i)postgres(?:ql)?://`)
	// connectionString matches any database's URL, and PostgreSQL's other form, "host=db user=me".
	connectionString = regexp.MustCompile(`(?i)://|(?:^|\s)(?:host|dbname|user|password)=`)
)

// database returns a PostgreSQL URL, or the path of a SQLite file, which need not exist yet.
func (e environment) database(root, override *node) (database string, postgres bool) {
	const remedy = "write the path of a file, such as wobump.db, or a postgres:// URL"
	n := cmp.Or(override, root.get("database"), &node{place: root.placeOf("database"), text: "wobump.db"})
	if scheme := postgresURL.FindString(n.text); scheme != "" {
		return strings.ToLower(scheme) + n.text[len(scheme):], true
	}
	path := e.path(n)
	if override == nil {
		path = e.resolve(path)
	}
	switch {
	case n.text == "":
		e.reject(n, "it is empty", "write the path of a SQLite file or a postgres:// URL, or remove the key")
	case connectionString.MatchString(n.text):
		e.reject(n, "it is neither a file nor a postgres:// URL", remedy)
	case strings.Contains(n.text, ":memory:"):
		e.reject(n, "a database in memory would forget each counter's highest value", remedy)
	case e.purpose == ToServe && isFolder(path), os.IsPathSeparator(n.text[len(n.text)-1]):
		e.reject(n, "it is a folder", remedy)
	case e.purpose == ToServe && !isFolder(filepath.Dir(path)):
		e.reject(n, "its folder does not exist", "create the folder, or mend the path")
	}
	return path, false
}
