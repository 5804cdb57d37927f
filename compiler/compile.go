package compiler

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
)

// rendering is a node's own SQL, before its ephemeral parents are written in.
type rendering struct {
	once       sync.Once
	sql        string
	lines      []int32
	ephemerals []*manifest.Node
	filters    []string
	loading    *manifest.Loading
	err        error
}

// Compile renders a node for running, and writes in the ephemeral models that it reads.
// A unit test renders the code of its model. Python is left as it is.
func (p *Project) Compile(ctx context.Context, node *manifest.Node, wh dbt.Warehouse, opts dbt.RunOptions) (*manifest.Compiled, error) {
	own := p.rendering(ctx, node, wh, opts)
	if own.err != nil {
		return nil, own.err
	}
	ctes, err := p.ctes(ctx, own.ephemerals, wh, dbt.RunOptions{ThreadID: opts.ThreadID, InNodeFile: node.Declared != nil})
	if err != nil {
		return nil, err
	}
	code, lines := p.Dialect.PrependCTEs(own.sql, own.lines, definitionsOf(ctes))
	return &manifest.Compiled{Code: code, Lines: lines, Loading: own.loading, CTEs: ctes, Filters: own.filters}, nil
}

func definitionsOf(ctes []manifest.CTE) []string {
	definitions := make([]string, len(ctes))
	for i, c := range ctes {
		definitions[i] = c.SQL
	}
	return definitions
}

// ctes returns the definitions of some ephemeral models and of those behind them, each after those that it reads.
func (p *Project) ctes(ctx context.Context, models []*manifest.Node, wh dbt.Warehouse, opts dbt.RunOptions) ([]manifest.CTE, error) {
	var ctes []manifest.CTE
	seen := map[string]bool{}
	var visit func([]*manifest.Node) error
	visit = func(models []*manifest.Node) error {
		for _, model := range models {
			if seen[model.ID] {
				continue
			}
			seen[model.ID] = true
			r := p.rendering(ctx, model, wh, opts)
			if r.err != nil {
				return r.err
			}
			if err := visit(r.ephemerals); err != nil {
				return err
			}
			ctes = append(ctes, manifest.CTE{
				ID: model.ID, SQL: dialect.DefineCTE(dbt.CTEPrefix+model.Relation.Identifier, r.sql),
				File: model.At.File, Lines: append([]int32{0}, r.lines...),
			})
		}
		return nil
	}
	err := visit(models)
	return ctes, err
}

// ephemeralUse is an ephemeral model, and whether it is read by node files, for which --empty does not limit its inputs.
type ephemeralUse struct {
	id         string
	inNodeFile bool
}

// rendering renders a node. An ephemeral model is rendered only once for each use, however many nodes read it,
// unless a unit test replaces its inputs.
func (p *Project) rendering(ctx context.Context, node *manifest.Node, wh dbt.Warehouse, opts dbt.RunOptions) *rendering {
	r := &rendering{}
	if node.Ephemeral() && opts.Replace == nil {
		shared, _ := p.ephemerals.LoadOrStore(ephemeralUse{node.ID, opts.InNodeFile}, r)
		r = shared.(*rendering)
	}
	r.once.Do(func() {
		if node.Declared != nil {
			p.renderDeclared(ctx, node, wh, opts, r)
			return
		}
		if node.Language == "python" {
			r.sql = node.RawCode
			return
		}
		var template *jinja.Template
		if template, r.err = p.template(node); r.err != nil {
			return
		}
		run := p.Env.Run(ctx, node, wh, opts)
		r.sql, r.lines, r.err = run.Compile(template)
		r.ephemerals = run.Ephemerals()
		r.filters = slices.DeleteFunc(run.Filters(), func(filter string) bool { return !strings.Contains(r.sql, filter) })
	})
	return r
}

// template returns a node's parsed code: for a unit test its model's, and for a generic test nil.
func (p *Project) template(node *manifest.Node) (*jinja.Template, error) {
	if node.Unit != nil {
		node = p.Manifest.Nodes[node.Unit.ModelID]
	}
	if template := p.templates[node.ID]; template != nil || node.Generic != nil {
		return template, nil
	}
	return parseCode(node)
}

// OutputPath returns the file that holds a node's SQL, relative to target/compiled or target/run.
func OutputPath(node *manifest.Node) string {
	if node.Declared != nil {
		return path.Join(node.Package, path.Dir(node.OriginalPath), node.Name+".sql")
	}
	if node.Unit != nil {
		return path.Join(node.Package, node.OriginalPath, path.Dir(node.OriginalPath), node.Name+".sql")
	}
	if path.Base(node.Path) == path.Base(node.OriginalPath) {
		return path.Join(node.Package, node.OriginalPath)
	}
	return path.Join(node.Package, node.OriginalPath, node.Path)
}

// Inline makes a node of a query that was given on the command line. It is not added to the manifest.
func (p *Project) Inline(ctx context.Context, sql string) (*manifest.Node, error) {
	l := &loader{Project: p, ctx: jinja.Loading(ctx)}
	file := packageFile{p.Workspace.Root, project.File{Path: "sql/inline_query", OriginalPath: "from remote system.sql", Shown: "--inline"}}
	d := newDraft(manifest.InlineQuery, "inline_query", file)
	d.node.RawCode, d.node.Checksum = sql, checksum(sql)
	l.start(d)
	l.finish(d)
	l.linkNode(d.node)
	if err := l.report(); err != nil {
		return nil, err
	}
	return d.node, nil
}
