// Package manifest holds a project's resources as plain data, and writes them as dbt's manifest.json.
package manifest

import (
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// Manifest is everything that a project and its packages define.
type Manifest struct {
	// Project is the root project's name.
	Project string
	// Nodes holds every enabled member of the graph, sources and exposures included, by id.
	Nodes    map[string]*Node
	Disabled map[string][]*Node
	// Stranded holds the tests that cannot run because they read a missing or disabled node.
	// They are not in the graph, but manifest.json lists them among its nodes, not enabled, as dbt's does.
	Stranded map[string]*Node
	Macros   map[string]*Macro
	Docs     map[string]*Doc
	Groups   map[string]*Group
	// Selectors are the definitions of selectors.yml, by name.
	Selectors *py.Dict
	// OnRunStart and OnRunEnd are in running order.
	OnRunStart, OnRunEnd []*Node
}

// Macro is a macro, a generic test's definition or a materialization.
type Macro struct {
	ID, Name, Package  string
	Path, OriginalPath string
	At                 diag.Position
	SQL                string
	Description        string
	// Macros are the ids of those that it calls.
	Macros []string
	// Languages are those that a materialization supports.
	Languages []string
	// PatchPath, Meta, Docs and Arguments come from a property file.
	PatchPath  string
	Meta, Docs *py.Dict
	Arguments  []MacroArgument
	LoadedAt   time.Time
}

// IsBuiltIn is true of the global macros and those of adapters, whose text differs between dbt and purlin.
func (m *Macro) IsBuiltIn() bool {
	return m.Package == "dbt" || m.Package == "dbt_duckdb" || m.Package == "dbt_snowflake"
}

// MacroArgument documents one parameter of a macro.
type MacroArgument struct{ Name, Type, Description string }

// Doc is a docs block.
type Doc struct {
	ID, Name, Package  string
	Path, OriginalPath string
	At                 diag.Position
	Contents           string
}

// Group is a set of nodes with an owner.
type Group struct {
	ID, Name, Package  string
	Path, OriginalPath string
	At                 diag.Position
	Description        string
	Owner              *py.Dict
	Config             Config
}
