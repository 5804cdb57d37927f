// Package compiler turns a project's files into a manifest and its graph, and a node into SQL.
package compiler

import (
	"slices"
	"sync"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/dbt/base"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/project"
	"purlin/compiler/selection"
	"purlin/dag"
)

// Project is a loaded project. It is safe for concurrent use.
type Project struct {
	Workspace *project.Workspace
	Dialect   *dialect.Dialect
	Manifest  *manifest.Manifest
	Graph     *dag.Graph
	Env       *dbt.Env

	invocation *dbt.Invocation
	configs    *config.Resolver
	names      *names
	// templates holds the code of each node as loading parsed it, by id.
	templates map[string]*jinja.Template
	// declarations holds the node files, by id.
	declarations map[string]*nodetype.File
	// ephemerals holds a *rendering for each ephemeral model that has been asked for, by ephemeralUse.
	ephemerals sync.Map
}

// Metadata describes this invocation for the artifacts that it writes.
func (p *Project) Metadata() manifest.Metadata {
	return manifest.Metadata{
		InvocationID: p.invocation.ID,
		StartedAt:    p.invocation.StartedAt,
		DbtVersion:   base.DbtVersion,
		Adapter:      p.Workspace.Target.Type,
		Quoting:      p.quoting(),
	}
}

// quoting says which parts of the names of the project's own relations are quoted.
func (p *Project) quoting() dialect.Parts {
	return dbt.WithQuoting(p.Dialect.DefaultQuoting, p.Workspace.Root.Quoting)
}

// Home returns the target's schema.
func (p *Project) Home() dialect.Relation {
	target := p.Workspace.Target
	return dialect.Relation{Database: target.Database, Schema: target.Schema, Quoted: p.Metadata().Quoting}
}

func newProject(ws *project.Workspace, inv *dbt.Invocation) *Project {
	p := &Project{
		Workspace: ws,
		Dialect:   dialect.For(ws.Target.Type),
		Manifest: &manifest.Manifest{
			Project:   ws.Root.Name,
			Nodes:     map[string]*manifest.Node{},
			Disabled:  map[string][]*manifest.Node{},
			Stranded:  map[string]*manifest.Node{},
			Macros:    map[string]*manifest.Macro{},
			Docs:      map[string]*manifest.Doc{},
			Groups:    map[string]*manifest.Group{},
			Selectors: selection.Expanded(ws.Selectors),
		},
		invocation:   inv,
		configs:      config.New(ws),
		names:        newNames(ws),
		declarations: map[string]*nodetype.File{},
		templates:    map[string]*jinja.Template{},
	}
	p.Env = dbt.NewEnv(ws, p.Dialect, inv, p.Manifest)
	p.Env.Resolver = p.names
	return p
}

func (p *Project) pkg(name string) *project.Package {
	return p.Workspace.Packages[slices.IndexFunc(p.Workspace.Packages, func(pkg *project.Package) bool { return pkg.Name == name })]
}
