package schemas

import _ "embed"

// The schema is made from Config by a test, so that no hook pays to start the library that makes it.
//
//go:generate go test -run TestConfigSchema -update-config-schema .
//go:embed config.schema.json
var configSchema string

// ConfigSchema returns the JSON Schema (draft 7) of x7.yaml and x7.local.yaml.
func ConfigSchema() string { return configSchema }
