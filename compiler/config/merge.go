package config

import (
	"slices"
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// merger combines a setting with a more specific one. It changes neither, because nodes share them.
type merger func(general, specific py.Value) py.Value

func replace(_, specific py.Value) py.Value { return specific }

func extend(general, specific py.Value) py.Value {
	return py.NewList(slices.Concat(py.AsItems(general), py.AsItems(specific))...)
}

func update(general, specific py.Value) py.Value {
	merged := py.NewDict()
	for _, side := range []py.Value{general, specific} {
		dict, _ := side.(*py.Dict)
		merged.Update(dict)
	}
	return merged
}

// grant replaces the grantees of a privilege, or adds to them when it is written with a plus.
func grant(general, specific py.Value) py.Value {
	merged := update(general, nil).(*py.Dict)
	grants, _ := specific.(*py.Dict)
	for key, grantees := range grants.Pairs() {
		var kept py.Value
		privilege, adds := strings.CutPrefix(py.Str(key), "+")
		if adds {
			kept = merged.Value(privilege)
		}
		merged.Set(privilege, extend(kept, grantees))
	}
	return merged
}

// foldCalls gives the arguments of several config() calls as those of one, the way unrendered_config has them.
func foldCalls(calls []Layer) *py.Dict {
	folded := py.NewDict()
	for i, call := range calls {
		for key, value := range call.Values.Pairs() {
			name := manifest.ConfigKey(py.Str(key))
			if i > 0 {
				switch name {
				case "pre-hook", "post-hook", "tags", "packages":
					value = extend(folded.Value(name), value)
				case "quoting", "column_types", "meta", "docs", "contract", "grants", "snapshot_meta_column_names":
					value = update(folded.Value(name), value)
				}
			}
			folded.Set(name, value)
		}
	}
	return folded
}
