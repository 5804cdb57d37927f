package dbt

import (
	"iter"
	"maps"
	"slices"

	"purlin/compiler/dbt/base"
	"purlin/compiler/py"
)

// Lookup returns what a name means to templates now, which context.update() may have changed.
func (c *Context) Lookup(name string) (py.Value, bool) {
	c.enter()
	defer c.leave()
	return c.lookup(name)
}

// globals is a context as the template engine sees it.
type globals struct{ c *Context }

func (g globals) Lookup(name string) (py.Value, bool) { return g.c.lookup(name) }

func (g globals) Names() iter.Seq[string] {
	if !g.c.env.suggestions.Take() {
		return func(func(string) bool) {}
	}
	return slices.Values(namespace{c: g.c, kind: ofContext}.keys())
}

// lookup resolves a free name. As in dbt, macros shadow the context's own names.
func (c *Context) lookup(name string) (py.Value, bool) {
	if value, ok := c.values[name]; ok {
		return value, true
	}
	value, ok := c.lookupDefined(name)
	if mock, mocked := c.mock("", name); ok && mocked {
		return mocking(value, mock), true
	}
	return value, ok
}

func (c *Context) lookupDefined(name string) (py.Value, bool) {
	index := &c.env.macros
	if m := index.inInstalledPackage(c.pkg, name); m != nil {
		return c.bind(m), true
	}
	index.commonOnce.Do(func() { index.common = c.env.commonNames() })
	if get, ok := index.common[name]; ok {
		return get(c), true
	}
	if m := index.adapterDefault(name); m != nil {
		return c.bind(m), true
	}
	if value, ok := c.env.lookupBase(name); ok {
		return value, true
	}
	return c.runnerBuiltin(name)
}

// commonNames gives the names that mean the same in every package, so that finding one takes one look-up.
// Each step hides the names of those before it.
func (e *Env) commonNames() map[string]member {
	index, table := &e.macros, maps.Clone(e.members)
	add := func(m *macro) { table[m.Name] = func(c *Context) py.Value { return c.bind(m) } }
	for _, m := range index.packages[UtilsPackage] {
		if m.builtin {
			add(m)
		}
	}
	for _, m := range index.builtin {
		add(m)
	}
	for pkg, macros := range index.packages {
		// A package without macros has no namespace, so that it cannot hide a name of the context.
		if len(macros) > 0 {
			table[pkg] = func(c *Context) py.Value { return packageNamespace(c, pkg) }
		}
	}
	for _, m := range index.root {
		add(m)
	}
	return table
}

// lookupMember resolves the names of `builtins`.
func (c *Context) lookupMember(name string) (py.Value, bool) {
	if get, ok := c.env.members[name]; ok {
		return get(c), true
	}
	return c.env.lookupBase(name)
}

// lookupBase resolves the names that need no context.
func (e *Env) lookupBase(name string) (py.Value, bool) {
	if value, ok := base.Lookup(name); ok {
		return value, true
	}
	return invocationGlobals{e.invocation}.Lookup(name)
}

func (c *Context) runnerBuiltin(name string) (py.Value, bool) {
	if c.warehouse == nil {
		return nil, false
	}
	value, ok := c.warehouse.Builtin(name)
	if function, callable := value.(py.Callable); callable {
		value = py.Func(func(args py.Args) (py.Value, error) {
			defer c.resume(c.pause())
			return function.Call(args)
		})
	}
	return value, ok
}

// mock returns what a unit test puts in place of a name. One of dbt's is replaced both bare and under dbt.
func (c *Context) mock(pkg, name string) (py.Value, bool) {
	if c.options.Overrides == nil {
		return nil, false
	}
	mocks := c.options.Overrides.Macros
	if pkg != "" && pkg != builtinPackage {
		return mocks.Get(pkg + "." + name)
	}
	if value, ok := mocks.Get(name); ok {
		return value, true
	}
	return mocks.Get(builtinPackage + "." + name)
}

// mocking returns a macro that gives mock in place of a macro, and mock itself in place of anything else.
func mocking(original, mock py.Value) py.Value {
	mock = py.DeepCopy(mock)
	if _, isMacro := original.(boundMacro); isMacro {
		return constant(mock)
	}
	return mock
}
