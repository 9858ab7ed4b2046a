-- What each workspace's code shows. Neither table holds code, or a variable's value.

-- +goose Up
-- read_at and inquire_at are when a workspace's code, and its past runs, are next looked at without a rotation's asking.
ALTER TABLE workspaces ADD COLUMN read_at BIGINT;
ALTER TABLE workspaces ADD COLUMN inquire_at BIGINT;
CREATE INDEX workspaces_to_read ON workspaces (read_at);
CREATE INDEX workspaces_to_inquire ON workspaces (inquire_at);

CREATE TABLE readings (
    workspace_key TEXT PRIMARY KEY,
    doc           TEXT NOT NULL
);

-- The uses of each reading, under the present bindings. told is set once the channels have heard that one is missed.
CREATE TABLE uses (
    id             TEXT PRIMARY KEY,
    secret         TEXT    NOT NULL,
    workspace_key  TEXT    NOT NULL,
    workspace_name TEXT    NOT NULL,
    status         TEXT    NOT NULL,
    told           BOOLEAN NOT NULL DEFAULT FALSE,
    doc            TEXT    NOT NULL
);
CREATE INDEX uses_by_secret ON uses (secret, status);
CREATE INDEX uses_by_status ON uses (status, id);
CREATE INDEX uses_by_workspace_key ON uses (workspace_key);
