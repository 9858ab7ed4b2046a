package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the schema up to date. Migrations only add, so a later one is no reason to refuse
// the database, unless it says that releases which do not know it would do harm.
func (s *Store) migrate(ctx context.Context, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.dialect.goose, s.writer.db, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	sources := provider.ListSources()
	s.schema = sources[len(sources)-1].Version
	return s.checkSchema(ctx)
}

func (s *Store) checkSchema(ctx context.Context) error {
	var needed int64
	if err := s.intake.db.QueryRowContext(ctx, `SELECT needs_schema FROM compatibility`).Scan(&needed); err != nil {
		return err
	}
	if needed > s.schema {
		return fmt.Errorf("the database needs a wobump that knows schema %d, and this one knows only %d; run the release that wrote it, or a later one", needed, s.schema)
	}
	return nil
}
