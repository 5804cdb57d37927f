package manifest

import (
	"strings"

	"purlin/compiler/py"
)

// Config is a node's settings. Projects may add any key, so it stays a dictionary.
type Config struct{ *py.Dict }

// Hook is one pre- or post-hook, not yet rendered.
type Hook struct {
	SQL         string
	Transaction bool
}

// Hooks returns the hooks under "pre-hook" or "post-hook".
func (c Config) Hooks(key string) []Hook {
	var hooks []Hook
	for _, item := range c.List(key) {
		if hook, ok := item.(*py.Dict); ok {
			hooks = append(hooks, Hook{SQL: hook.Text("sql"), Transaction: hook.Bool("transaction")})
		}
	}
	return hooks
}

// Materialized returns the name of the node's materialization.
func (c Config) Materialized() string { return c.Text("materialized") }

// HasContract reports whether the node's contract is enforced.
func (c Config) HasContract() bool { return c.Dict.Dict("contract").Bool("enforced") }

// KeepsConstraints reports whether a materialization stores a model in a way that can have constraints.
func KeepsConstraints(materialized string) bool {
	return materialized == "table" || materialized == "incremental"
}

// ConfigKey returns the spelling under which a config keeps a setting.
func ConfigKey(name string) string {
	if name == "pre_hook" || name == "post_hook" {
		return strings.Replace(name, "_", "-", 1)
	}
	return name
}

// With returns a copy of the config with one value replaced.
func (c Config) With(name string, value py.Value) Config {
	changed := c.Copy()
	changed.Set(name, value)
	return Config{changed}
}
