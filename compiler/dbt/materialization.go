package dbt

import (
	"fmt"
	"slices"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Materialization returns the materialization written in Jinja that dbt would choose, if there is one.
func (c *Context) Materialization(name string) (*manifest.Macro, py.Callable, bool) {
	index := &c.env.macros
	adapters := []string{index.adapter, "default"}
	adapterHasOwn := slices.Contains(c.env.dialect.Adapter.Materializations, name)
	if adapterHasOwn {
		adapters = adapters[:1]
	}
	packagesMay := !adapterHasOwn && !isCoreMaterialization(name) || c.env.packagesReplaceMaterializations()
	for _, adapter := range adapters {
		full := fmt.Sprintf("materialization_%s_%s", name, adapter)
		m := index.root[full]
		if m == nil && packagesMay {
			m = index.inInstalled(full)
		}
		if m == nil {
			m = index.builtin[full]
		}
		if m != nil {
			return m.Macro, c.bind(m), true
		}
	}
	return nil, nil, false
}

func isCoreMaterialization(name string) bool {
	return slices.Contains([]string{
		"view", "table", "incremental", "materialized_view", "seed", "snapshot", "test", "unit", "clone", "function",
	}, name)
}

func (e *Env) packagesReplaceMaterializations() bool {
	return e.workspace.Root.Flags.Value("require_explicit_package_overrides_for_builtin_materializations") == false
}
