package store

import (
	"errors"
	"strings"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/rotation"
)

// repeated returns the rotations of an earlier request with the same key, or sql.ErrNoRows.
func (t tx) repeated(once engine.Once) ([]*rotation.Rotation, error) {
	var digest, ids string
	err := t.row(`SELECT digest, rotation_ids FROM requests WHERE actor = $1 AND idempotency_key = $2`,
		once.Actor, once.Key).Scan(&digest, &ids)
	if err != nil {
		return nil, err
	}
	if digest != once.Digest {
		return nil, engine.ErrKeyReused
	}
	var rotations []*rotation.Rotation
	for id := range strings.FieldsSeq(ids) {
		r, err := t.rotation(id)
		if err != nil && !errors.Is(err, rotation.ErrNotFound) {
			return nil, err
		}
		if r != nil {
			rotations = append(rotations, r)
		}
	}
	return rotations, nil
}

func (t tx) remember(once engine.Once, rotations []*rotation.Rotation) error {
	if once.Key == "" {
		return nil
	}
	ids := make([]string, len(rotations))
	for i, r := range rotations {
		ids[i] = r.ID
	}
	return t.exec(`INSERT INTO requests (actor, idempotency_key, digest, rotation_ids, at) VALUES ($1, $2, $3, $4, $5)`,
		once.Actor, once.Key, once.Digest, strings.Join(ids, " "), micros(t.now))
}
