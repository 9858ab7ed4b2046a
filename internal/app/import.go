package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wobump/wobump/internal/config"
	"github.com/wobump/wobump/internal/store"
)

// importSQLite moves a SQLite database into the configured PostgreSQL one.
func importSQLite(ctx context.Context, options Options, path string, out io.Writer) (err error) {
	cfg, err := config.Load(options.ConfigFile, options.Flags, options.LookupEnv)
	if err != nil {
		return err
	}
	if !cfg.Postgres {
		return errors.New("--import copies into PostgreSQL; set database, WOBUMP_DATABASE or --database to a postgres:// URL")
	}
	s, err := store.OpenPostgres(ctx, cfg.Database, cfg.Roots)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	tables, err := s.Import(ctx, path)
	if err != nil {
		return fmt.Errorf("importing: %w", err)
	}
	for _, table := range tables {
		fmt.Fprintf(out, "%9d %s\n", table.Rows, table.Name)
	}
	fmt.Fprintln(out, "Imported. Now start the replicas. Never start a server on the SQLite file again, because it would rotate the same secrets as they do.")
	return nil
}
