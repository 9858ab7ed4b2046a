package api

import _ "embed" // For ConfigSchema.

// ConfigSchema is the JSON Schema of the server's configuration file and of the files it includes.
//
//go:embed config.schema.json
var ConfigSchema string
