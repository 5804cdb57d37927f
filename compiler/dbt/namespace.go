package dbt

import (
	"iter"
	"maps"
	"slices"

	"purlin/compiler/py"
)

// boundMacro is a macro whose free names resolve in a context. It is a plain value, so that two look-ups of one macro are equal.
type boundMacro struct {
	c *Context
	*macro
}

func (c *Context) bind(m *macro) py.Callable { return boundMacro{c, m} }

func (boundMacro) TypeName() string { return "MacroGenerator" }

func (b boundMacro) Call(args py.Args) (py.Value, error) {
	c := b.c
	// The runner acts on a node's use of snowflake_utils, however deep the call.
	recorded := c.macroDepth == 0 || b.builtin && b.Package == UtilsPackage
	if c.phase == parsing && recorded && !slices.Contains(c.captured.Macros, b.ID) {
		c.captured.Macros = append(c.captured.Macros, b.ID)
	}
	c.enter()
	c.macroDepth++
	defer func() {
		c.macroDepth--
		c.leave()
	}()
	return c.thread.Bind(b.code).Call(args)
}

func (b boundMacro) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "macro":
		return b.Dict(), true, nil
	case "get_name":
		return constant(b.Name), true, nil
	}
	return nil, false, nil
}

// constant returns a function that takes anything and gives value.
func constant(value py.Value) py.Func {
	return func(py.Args) (py.Value, error) { return value, nil }
}

// names lists the macros that a package can call by their bare names.
func (x *macroIndex) names(from string) iter.Seq[string] {
	all := maps.Clone(x.builtin)
	maps.Copy(all, x.root)
	maps.Copy(all, x.packages[from])
	return maps.Keys(all)
}

// namespace is a dictionary whose entries are looked up on demand: a package, `builtins` or `context`.
type namespace struct {
	c    *Context
	kind namespaceKind
	pkg  string
}

type namespaceKind uint8

const (
	ofPackage namespaceKind = iota
	ofBuiltins
	ofContext
)

func packageNamespace(c *Context, pkg string) py.Value { return namespace{c, ofPackage, pkg} }

func (namespace) TypeName() string { return "dict" }

func (n namespace) lookup(name string) (py.Value, bool) {
	switch n.kind {
	case ofBuiltins:
		return n.c.lookupMember(name)
	case ofContext:
		return n.c.lookup(name)
	}
	if m := n.c.env.macros.packages[n.pkg][name]; m != nil {
		if mock, ok := n.c.mock(n.pkg, name); ok {
			return constant(py.DeepCopy(mock)), true
		}
		return n.c.bind(m), true
	}
	if n.pkg != builtinPackage {
		return nil, false
	}
	if m := n.c.env.macros.adapterDefault(name); m != nil {
		return n.c.bind(m), true
	}
	return n.c.runnerBuiltin(name)
}

func (n namespace) keys() []string {
	env := n.c.env
	if n.kind == ofPackage {
		return slices.Sorted(maps.Keys(env.macros.packages[n.pkg]))
	}
	keys := slices.Collect(maps.Keys(env.members))
	if n.kind == ofContext {
		keys = slices.AppendSeq(keys, env.macros.names(n.c.pkg))
		keys = slices.AppendSeq(keys, maps.Keys(env.macros.packages))
		keys = slices.AppendSeq(keys, maps.Keys(n.c.values))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (n namespace) Get(key py.Value) (py.Value, bool) {
	name, _ := key.(string)
	return n.lookup(name)
}

func (n namespace) Pairs() iter.Seq2[py.Value, py.Value] {
	return func(yield func(py.Value, py.Value) bool) {
		for _, key := range n.keys() {
			if value, ok := n.lookup(key); ok && !yield(key, value) {
				return
			}
		}
	}
}

func (n namespace) Len() int { return len(n.keys()) }

func (namespace) Truth() bool { return true }

// String spares printing a context, which holds itself.
func (n namespace) String() string { return py.Repr(py.ListOf(n.keys())) }

func (n namespace) Repr() string { return n.String() }

func (n namespace) Attr(name string) (py.Value, bool, error) {
	if name == "update" && n.kind == ofContext {
		return py.Func(n.update), true, nil
	}
	return nil, false, nil
}

func (n namespace) update(args py.Args) (py.Value, error) {
	entries, err := py.DictFrom(args)
	if err != nil {
		return nil, err
	}
	for key, value := range entries.Pairs() {
		n.c.Set(py.Str(key), value)
	}
	return nil, nil
}
