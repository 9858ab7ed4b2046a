package config

import (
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
func (l *loader) database(text string, at place) (database string, postgres bool) {
	const remedy = "write the path of a file, such as wobump.db, or a postgres:// URL"
	text, at = l.overrideWithFlag(text, at, databaseVariable, "--database", l.flags.Database)
	if scheme := postgresURL.FindString(text); scheme != "" {
		return strings.ToLower(scheme) + text[len(scheme):], true
	}
	path := l.path(text, at)
	switch {
	case text == "":
		at.reject("the value is empty", "write the path of a SQLite file or a postgres:// URL, or remove the key")
	case connectionString.MatchString(text):
		at.reject("the value is neither a file nor a postgres:// URL", remedy)
	case strings.Contains(text, ":memory:"):
		at.reject("a database in memory would forget each counter's highest value at a restart", remedy)
	case l.purpose == ToServe && isFolder(path), os.IsPathSeparator(text[len(text)-1]):
		at.reject("the path is a folder", remedy)
	case l.purpose == ToServe && !isFolder(filepath.Dir(path)):
		at.reject("the file's folder does not exist", "create the folder, or fix the path")
	}
	return path, false
}
