package store

import (
	"database/sql"
	"errors"
	"strings"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
)

// earlierRequest returns the rotations of an earlier request with the same key, if there was one.
func (t tx) earlierRequest(request engine.Idempotency) (rotations []*record.Rotation, found bool, err error) {
	if request.Key == "" {
		return nil, false, nil
	}
	var digest, ids string
	err = t.row(`SELECT digest, rotation_ids FROM requests WHERE actor = $1 AND idempotency_key = $2`, request.Actor, request.Key).Scan(&digest, &ids)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if digest != request.Digest {
		return nil, false, engine.ErrKeyReused
	}
	for id := range strings.FieldsSeq(ids) {
		r, err := t.rotation(id)
		if err != nil && !errors.Is(err, record.ErrNotFound) {
			return nil, false, err
		}
		if r != nil {
			rotations = append(rotations, r)
		}
	}
	return rotations, true, nil
}

func (t tx) saveRequest(request engine.Idempotency, rotations []*record.Rotation) {
	if request.Key == "" {
		return
	}
	ids := make([]string, len(rotations))
	for i, r := range rotations {
		ids[i] = r.ID
	}
	t.exec(`INSERT INTO requests (actor, idempotency_key, digest, rotation_ids, at) VALUES ($1, $2, $3, $4, $5)`,
		request.Actor, request.Key, request.Digest, strings.Join(ids, " "), micros(t.now))
}
