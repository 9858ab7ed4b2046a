-- Lets the rotations and audit entries be narrowed to a period, and adds two indexes that large fleets need.

-- +goose Up
-- created_at is 0 in the rows that an earlier release has written.
ALTER TABLE rotations ADD COLUMN created_at BIGINT NOT NULL DEFAULT 0;

-- These hold the ids too, so that the newest rows of a period are found without reading any.
CREATE INDEX rotations_by_period ON rotations (finished_at, created_at, id);
CREATE INDEX audit_by_period ON audit (at, id);

-- Without the first of these, a change of a binding reads its secret's whole history.
CREATE INDEX rotations_live_by_secret ON rotations (secret) WHERE live;
CREATE INDEX uses_by_workspace_name ON uses (workspace_name, id);
