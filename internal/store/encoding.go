package store

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

// decode uses a faster library than encode, since each step decodes all its workspace's bindings. That library cannot
// write the records, because it lacks omitzero.
func decode[T any](text string, into *T) error {
	if err := fastjson.Unmarshal([]byte(text), into); err != nil {
		return fmt.Errorf("reading a stored %T: %w", *into, err)
	}
	return nil
}

func encode[T any](doc T) (string, error) {
	text, err := json.Marshal(doc)
	return string(text), err
}

// micros stores a time, and the zero time as NULL. It rounds up, so that nothing is woken before it is due.
func micros(t time.Time) sql.NullInt64 {
	if t.IsZero() {
		return sql.NullInt64{}
	}
	return sql.NullInt64{Int64: t.Add(time.Microsecond - 1).UnixMicro(), Valid: true}
}

func timeOf(micros sql.NullInt64) time.Time {
	if !micros.Valid {
		return time.Time{}
	}
	return time.UnixMicro(micros.Int64)
}
