// Package dbt is what templates see: ref, source, config, var, adapter, the macros of each package and the rest.
//
// An Env is shared by a whole invocation. A Context belongs to one node and one goroutine, and is cheap to make:
// it looks names up when they are used, and copies shared values only when a template asks for them.
package dbt

import (
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/compiler/py"
)

// Resolver finds the node that a call names.
type Resolver interface {
	Ref(from *manifest.Node, ref manifest.Ref) (*manifest.Node, error)
	Source(from *manifest.Node, ref manifest.SourceRef) (*manifest.Node, error)
	Metric(from *manifest.Node, ref manifest.Ref) (*manifest.Node, error)
	Function(from *manifest.Node, ref manifest.Ref) (*manifest.Node, error)
}

// Warehouse is what templates need of a connection. The runner supplies it, and connects on first use.
type Warehouse interface {
	Execute(sql string, how Execution) (*dialect.Result, error)
	Commit() error
	// Relation and Relations answer from a cache, and RelationsNow from the warehouse.
	Relation(dialect.Relation) (dialect.Relation, bool, error)
	Relations(schema dialect.Relation) ([]dialect.Relation, error)
	RelationsNow(schema dialect.Relation) ([]dialect.Relation, error)
	Schemas(database dialect.Relation) ([]string, error)
	Columns(dialect.Relation) ([]dialect.Column, error)
	Describe(query string) ([]dialect.Column, error)
	// Added and Dropped keep the cache right. A relation with no identifier is a schema.
	Added(dialect.Relation)
	Dropped(dialect.Relation)
	// Builtin returns a name that the runner implements in Go. It is looked up last, bare or under dbt.
	Builtin(name string) (py.Value, bool)
}

// Execution says how to run a statement.
type Execution struct {
	// Begin opens a transaction first unless one is open.
	Begin, Fetch bool
	// Limit is the most rows to fetch, or negative for all.
	Limit int
}

// Env is what all the templates of an invocation share. Once its macros are defined it is safe for concurrent use.
type Env struct {
	// Resolver is set by the loader before any Run.
	Resolver Resolver
	// Selected are the ids of the selected nodes, set before any Run.
	Selected []string
	// Defer, if set, may give another relation for a node that ref() names.
	Defer func(*manifest.Node, Warehouse) (dialect.Relation, bool, error)
	// Saved, set with Defer and by clone, gives a node's relation in the run that is deferred to, if it has one.
	Saved func(id string) (dialect.Relation, bool)

	workspace  *project.Workspace
	dialect    *dialect.Dialect
	invocation *Invocation
	manifest   *manifest.Manifest
	quoting    dialect.Parts

	macros         macroIndex
	members        map[string]member
	adapterMethods map[string]adapterMethod
	templates      sync.Map // jinja.Source to *jinja.Template
	names          sync.Map // nameKey to string
	warned         sync.Map // the messages of adapter.warn_once
	suggestions    diag.SearchBudget
	graph          sharedGraph
	selected       func() py.Value
}

// NewEnv returns an environment with no macros yet. The manifest may still be filling.
func NewEnv(ws *project.Workspace, d *dialect.Dialect, inv *Invocation, m *manifest.Manifest) *Env {
	e := &Env{
		workspace: ws, dialect: d, invocation: inv, manifest: m,
		quoting:        WithQuoting(d.DefaultQuoting, ws.Root.Quoting),
		macros:         newMacroIndex(ws, d.Name),
		members:        memberTable(),
		adapterMethods: adapterTable(),
	}
	e.selected = sync.OnceValue(func() py.Value {
		return py.Freeze(py.ListOf(e.Selected))
	})
	return e
}

// Template parses source once, however many nodes render it.
func (e *Env) Template(source jinja.Source) (*jinja.Template, error) {
	if cached, ok := e.templates.Load(source); ok {
		return cached.(*jinja.Template), nil
	}
	parsed, err := jinja.Parse(source)
	if err != nil {
		return nil, err
	}
	e.templates.Store(source, parsed)
	return parsed, nil
}
