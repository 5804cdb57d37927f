package dbt

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

type dispatchKey struct{ from, namespace, name string }

// dispatch returns the variant of a macro for the adapter, or nil.
func (x *macroIndex) dispatch(key dispatchKey) *macro {
	x.dispatching.RLock()
	found, cached := x.dispatched[key]
	x.dispatching.RUnlock()
	if cached {
		return found
	}
	for _, candidate := range x.candidates(key) {
		if pkg, name, qualified := strings.Cut(candidate, "."); qualified {
			found = x.packages[pkg][name]
		} else {
			found = x.visible(key.from, candidate)
		}
		if found != nil {
			break
		}
	}
	x.dispatching.Lock()
	defer x.dispatching.Unlock()
	x.dispatched[key] = found
	return found
}

// candidates lists the names that dispatch tries, in order.
func (x *macroIndex) candidates(key dispatchKey) []string {
	variants := []string{x.adapter + "__" + key.name, "default__" + key.name}
	packages := x.searchOrder[key.namespace]
	if len(packages) == 0 {
		if x.packages[key.namespace] == nil {
			return variants
		}
		packages = slices.Compact([]string{x.rootName, key.namespace})
	}
	var names []string
	for _, pkg := range packages {
		names = append(names, pkg+"."+variants[0], pkg+"."+variants[1])
	}
	return names
}

func (c *Context) adapterDispatch(args py.Args) (py.Value, error) {
	key := dispatchKey{from: c.pkg}
	var packages py.Value
	err := args.Unpack("dispatch", "macro_name", &key.name, "macro_namespace?", &key.namespace, "packages?", &packages)
	if err != nil {
		return nil, err
	}
	if pkg, name, qualified := strings.Cut(key.name, "."); qualified {
		return nil, diag.Problemf("adapter.dispatch takes a macro's name without its package, not '%s'", key.name).
			WithHint("write adapter.dispatch('%s', '%s')", name, pkg)
	}
	if packages != nil {
		return nil, diag.Problemf("adapter.dispatch no longer takes `packages`").
			WithHint("pass the package's name as macro_namespace, and set a search order under `dispatch` in dbt_project.yml")
	}
	m := c.env.macros.dispatch(key)
	if m == nil {
		return nil, diag.Problemf("adapter.dispatch found no variant of the macro '%s'", key.name).
			WithHint("define one of %s", strings.Join(c.env.macros.candidates(key), ", "))
	}
	return c.bind(m), nil
}

// Dispatched returns the macro that would answer for one of dbt's names, and whether that is purlin's own:
// the project's macro of that very name, or else the variant that dispatch finds.
func (c *Context) Dispatched(name string) (m *manifest.Macro, builtin bool) {
	if override := c.override(name); override != nil {
		return override.Macro, false
	}
	index := &c.env.macros
	if variant := index.dispatch(dispatchKey{c.pkg, builtinPackage, name}); variant != nil {
		return variant.Macro, true
	}
	return c.env.FindMacro(builtinPackage, builtinPackage+"."+name), true
}

// override returns the macro with which a project replaces one of dbt's, or nil.
func (c *Context) override(name string) *macro {
	index := &c.env.macros
	if m := index.own(c.pkg, name); m != nil {
		return m
	}
	if m := index.dispatch(dispatchKey{c.pkg, builtinPackage, name}); m != nil && !m.builtin {
		return m
	}
	return nil
}
