package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
)

// importBatch is how many rows are held in memory.
const importBatch = 1024

// A Table reports what was imported into one table.
type Table struct {
	Name string
	Rows int
}

// Import copies the SQLite file at path into this database, whole or not at all, and only reads the
// file. It refuses one that a server has open, and a database that is not empty or has a leader.
func (s *Store) Import(ctx context.Context, path string) (tables []Table, err error) {
	// The error leaves the path out, because it may be the database's URL, with its password, given by mistake.
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, errors.New("the file is missing or empty; name the SQLite file that the server has used")
	}
	source, err := lockSQLite(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	err = source.read(ctx, func(from tx) error {
		var schema int64
		if err := from.row(`SELECT MAX(version_id) FROM goose_db_version, compatibility`).Scan(&schema); err != nil {
			return fmt.Errorf("%s is not a database of wobump's (%w); name the SQLite file that the server has used", path, err)
		}
		if schema != s.schema {
			return fmt.Errorf("%s has schema %d, and this release %d; import with the release that last ran on it", path, schema, s.schema)
		}
		// The list of tables comes from the database, so that a table from a later migration cannot be forgotten.
		names, err := column[string](from, `
			SELECT name FROM sqlite_schema
			WHERE type = 'table' AND name NOT IN ('goose_db_version', 'compatibility', 'lease') AND name NOT LIKE 'sqlite%' ORDER BY name`)
		if err != nil {
			return err
		}
		// The transaction has no timeout, because copying a long history takes minutes.
		return s.writer.transact(ctx, txOptions{locked: true}, func(to tx) error {
			if err := to.refuseUnlessUnused(names); err != nil {
				return err
			}
			for _, name := range names {
				rows, err := copyTable(from, to, name)
				if err != nil {
					return fmt.Errorf("copying %s: %w; nothing was imported", name, err)
				}
				tables = append(tables, Table{name, rows})
			}
			return nil
		})
	})
	return tables, err
}

func (t tx) refuseUnlessUnused(tables []string) error {
	const remedy = "; import into a new database, before any server has started on it"
	var leaders int
	if err := t.row(`SELECT COUNT(*) FROM lease WHERE ends_at > ` + t.dialect.now).Scan(&leaders); err != nil {
		return err
	}
	if leaders > 0 {
		return errors.New("a server is running on the database" + remedy)
	}
	for _, table := range tables {
		rows, err := column[int](t, `SELECT 1 FROM "`+table+`" LIMIT 1`)
		if err != nil {
			return err
		}
		if len(rows) > 0 {
			return errors.New("the database is not empty: it has " + table + remedy)
		}
	}
	return nil
}

// copyTable passes each value as text, which the other database reads as its column's type.
func copyTable(from, to tx, table string) (copied int, err error) {
	columns, err := column[string](from, `SELECT '"' || name || '"' FROM pragma_table_info($1)`, table)
	if err != nil {
		return 0, err
	}
	list := strings.Join(columns, ", ")
	var batch [][]any
	flush := func() error {
		to.execAll(`INSERT INTO "`+table+`" (`+list+`) VALUES %s`, batch)
		copied, batch = copied+len(batch), batch[:0]
		return to.flush()
	}
	err = from.each(func(row scanner) error {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(sql.NullString)
		}
		if err := row.Scan(values...); err != nil {
			return err
		}
		if batch = append(batch, values); len(batch) < importBatch {
			return nil
		}
		return flush()
	}, `SELECT `+list+` FROM "`+table+`"`)
	if err != nil {
		return 0, err
	}
	err = flush()
	return copied, err
}
