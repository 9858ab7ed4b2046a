-- When each organization's token for HCP Terraform expires, and what people were told of that. It holds no token.

-- +goose Up
CREATE TABLE tokens (
    organization TEXT PRIMARY KEY,
    doc          TEXT NOT NULL
);
