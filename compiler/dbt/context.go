package dbt

import (
	"context"
	"maps"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// phase is how far the invocation has come when a template is rendered.
type phase uint8

const (
	// parsing finds a node's dependencies and config. Nothing is resolved and undefined names are forgiven.
	parsing phase = iota
	// naming runs the generate_*_name macros, and describing renders property files.
	naming
	describing
	// running is dbt's execute=True.
	running
)

// RunOptions adjust what a node's templates see.
type RunOptions struct {
	ThreadID string
	// Values are set as if by Context.Set.
	Values map[string]py.Value
	// Overrides replaces macros, vars and environment variables, for a unit test.
	Overrides *manifest.UnitTestSpec
	// Replace, if set, decides what ref(), source() and `this` give for a node.
	// What it gives is not limited, filtered or deferred. A zero relation leaves the node as usual.
	Replace func(target *manifest.Node) (dialect.Relation, error)
	// Batch is the period that a microbatch model is building. Inputs that have an event_time are filtered to it.
	Batch *Batch
	// InNodeFile is set for an ephemeral model that is written into the SQL of a node file.
	InNodeFile bool
}

// Batch is a period of event time, which includes Start and leaves out End.
type Batch struct {
	// Name is the start, as precise as the batch's size: 2024-01 for a month.
	Name       string
	Start, End time.Time
}

// Context renders the templates of one node, on one goroutine.
type Context struct {
	env    *Env
	thread *jinja.Thread
	phase  phase
	// node is nil for run-operation and property files.
	node *manifest.Node
	// pkg is the package whose macros and vars come first.
	pkg       string
	warehouse Warehouse
	options   RunOptions

	// values were set by the runner or by context.update(), and shadow every other name.
	values map[string]py.Value
	// copies are this context's own of the shared values that it has handed out.
	copies     map[copyKey]py.Value
	stored     map[string]*Stored
	captured   Captured
	ephemerals []*manifest.Node
	filters    []string
	// operation is the macro that run-operation called, or the one that is naming a node.
	operation *macro
	// asking names the catalog macro whose override is running, so that it can still ask the adapter.
	asking string

	// entries counts the evaluations under way, and macroDepth the macros among them.
	entries, macroDepth int
	usesGraph           bool
}

type copyKey struct{ kind, name string }

func (e *Env) newContext(ctx context.Context, phase phase, node *manifest.Node) *Context {
	c := &Context{env: e, phase: phase, node: node, pkg: e.macros.rootName}
	if node != nil {
		c.pkg = node.Package
	}
	c.thread = jinja.NewThread(ctx, globals{c}, jinja.Options{Lenient: phase == parsing})
	return c
}

// Run returns the context in which a node is compiled or built. The node is nil for run-operation.
func (e *Env) Run(ctx context.Context, node *manifest.Node, wh Warehouse, options RunOptions) *Context {
	c := e.newContext(ctx, running, node)
	c.warehouse, c.options, c.values = wh, options, maps.Clone(options.Values)
	return c
}

// Compile renders a node's code, and gives for each line of it the line of the file that it came from.
// For a generic test the template is nil, and so are the lines.
func (c *Context) Compile(template *jinja.Template) (sql string, lines []int32, err error) {
	c.enter()
	defer c.leave()
	if template == nil {
		sql, err = c.renderGenericTest()
		return sql, nil, err
	}
	return c.thread.RenderLines(template)
}

// Render renders a hook or other text.
func (c *Context) Render(source jinja.Source) (string, error) {
	if !jinja.HasTags(source.Text) {
		return source.Text, nil
	}
	template, err := c.env.Template(source)
	if err != nil {
		return "", err
	}
	c.enter()
	defer c.leave()
	return c.thread.Render(template)
}

// Native renders a template for its value, as for a value in a YAML file.
func (c *Context) Native(template *jinja.Template) (py.Value, error) {
	c.enter()
	defer c.leave()
	return c.thread.Native(template)
}

// Call calls the macro NAME or PACKAGE.NAME, or the function that Set has put in its place.
func (c *Context) Call(name string, args py.Args) (py.Value, error) {
	if function, ok := c.values[name].(py.Func); ok {
		return function(args)
	}
	m := c.env.macros.find(c.pkg, name)
	if m == nil {
		if builtin, ok := c.runnerBuiltin(name); ok {
			c.enter()
			defer c.leave()
			return py.Call(builtin, args)
		}
		return nil, diag.Problemf("there is no macro named '%s'", name).Suggest(name, c.env.macros.names(c.pkg))
	}
	if c.node == nil && c.operation == nil {
		c.operate(m)
	}
	return c.bind(m).Call(args)
}

// operate makes a macro the subject of a context that has no node.
func (c *Context) operate(m *macro) {
	c.operation = m
	if !m.builtin {
		c.pkg = m.Package
	}
}

// Set gives a name a value: sql, compiled_code, results, schemas and so on.
func (c *Context) Set(name string, value py.Value) {
	if c.values == nil {
		c.values = map[string]py.Value{}
	}
	c.values[name] = value
}

// Warn reports a warning of a template, or returns it when warnings are errors.
func (c *Context) Warn(warning *diag.Diagnostic) error { return c.env.invocation.Warn(warning) }

// Ephemerals returns the ephemeral models that ref() has reached, in the order of their first use.
func (c *Context) Ephemerals() []*manifest.Node { return c.ephemerals }

// Filters returns the conditions on event time that ref() and source() have put on inputs.
func (c *Context) Filters() []string { return c.filters }

// ownCopy returns the same value each time that this context asks for a key, so that a template sees its own changes.
func (c *Context) ownCopy(kind, name string, create func() py.Value) py.Value {
	key := copyKey{kind, name}
	value, ok := c.copies[key]
	if !ok {
		if c.copies == nil {
			c.copies = map[copyKey]py.Value{}
		}
		value = create()
		c.copies[key] = value
	}
	return value
}

// unshared returns value, or this context's copy of it if a template could change it.
func (c *Context) unshared(kind, name string, value py.Value) py.Value {
	switch value.(type) {
	case *py.List, *py.Dict:
		return c.ownCopy(kind, name, func() py.Value { return py.DeepCopy(value) })
	}
	return value
}

// position is the call being evaluated, or the node's definition for text that has no file of its own.
func (c *Context) position() diag.Position {
	if at := c.thread.Position(); at.File != "" || c.node == nil {
		return at
	}
	return c.node.At
}
