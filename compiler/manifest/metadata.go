package manifest

import (
	"crypto/md5"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"time"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

const (
	schemaURL = "https://schemas.getdbt.com/dbt/manifest/v12.json"
	// customEnvPrefix marks the environment variables that users want recorded in artifacts.
	customEnvPrefix = "DBT_ENV_CUSTOM_ENV_"
)

// Metadata says which invocation wrote an artifact.
type Metadata struct {
	InvocationID string
	StartedAt    time.Time
	DbtVersion   string
	Adapter      string
	Quoting      dialect.Parts
}

// Timestamp formats a time as dbt's artifacts do.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// CustomEnv returns the environment variables that users want recorded, by their names without the prefix.
func CustomEnv() *py.Dict {
	env := py.NewDict()
	for _, pair := range slices.Sorted(slices.Values(os.Environ())) {
		if custom, ok := strings.CutPrefix(pair, customEnvPrefix); ok {
			name, value, _ := strings.Cut(custom, "=")
			env.Set(name, value)
		}
	}
	return env
}

// Dict returns the "metadata" that every artifact starts with.
func (m Metadata) Dict(schemaURL string) *py.Dict {
	return py.DictOf(
		"dbt_schema_version", schemaURL,
		"dbt_version", m.DbtVersion,
		"generated_at", Timestamp(time.Now()),
		"invocation_id", m.InvocationID,
		"invocation_started_at", Timestamp(m.StartedAt),
		"env", CustomEnv(),
	)
}

func (m Metadata) forManifest(project string) *py.Dict {
	id := md5.Sum([]byte(project))
	dict := m.Dict(schemaURL)
	dict.Update(py.DictOf(
		"project_name", project,
		"project_id", hex.EncodeToString(id[:]),
		"user_id", nil,
		"send_anonymous_usage_stats", false,
		"adapter_type", m.Adapter,
		"quoting", py.DictOf("database", m.Quoting.Database, "schema", m.Quoting.Schema, "identifier", m.Quoting.Identifier, "column", nil),
		"run_started_at", Timestamp(m.StartedAt),
	))
	return dict
}
