package compiler

import (
	"context"
	"errors"
	"fmt"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/dag"
)

// ErrNeedsData is in the error of a node whose SQL depends on a relation or on rows that are not there yet.
var ErrNeedsData = errors.New("its SQL depends on data that is not there yet")

// refusal is a statement that the warehouse refused, and the line of it that it pointed at, or 0.
type refusal interface {
	error
	StatementLine() int
}

// nodeReader is the warehouse as the template of one node sees it.
type nodeReader struct {
	*Project
	ctx       context.Context
	node      *manifest.Node
	warehouse dbt.Warehouse
	options   dbt.RunOptions
	templates *dbt.Context
}

// renderDeclared renders the SELECT of a node file.
func (p *Project) renderDeclared(ctx context.Context, node *manifest.Node, wh dbt.Warehouse, opts dbt.RunOptions, into *rendering) {
	run := p.Env.Run(ctx, node, wh, opts)
	r := &nodeReader{Project: p, ctx: ctx, node: node, warehouse: wh, options: opts, templates: run}
	selected, err := p.declarations[node.ID].Render(nodetype.Host{Env: p.Env, Dialect: p.Dialect, Node: node, Context: run, Reader: r})
	if err != nil {
		into.err = r.explain(err)
		return
	}
	into.sql, into.lines, into.loading, into.ephemerals = selected.SQL, selected.Lines, selected.Loading, run.Ephemerals()
}

// explain turns a refusal into ErrNeedsData when a parent is not in the warehouse.
func (r *nodeReader) explain(err error) error {
	if _, refused := errors.AsType[refusal](err); !refused || r.options.Replace != nil || errors.Is(err, ErrNeedsData) {
		return err
	}
	if missing := r.missingParent(r.node, dag.Set{}); missing != nil {
		return r.notBuilt(missing)
	}
	return err
}

// missingParent returns a relation that a node reads and that is known not to exist, or nil.
func (r *nodeReader) missingParent(node *manifest.Node, seen dag.Set) *manifest.Node {
	for _, id := range node.Parents {
		if seen.Has(id) {
			continue
		}
		seen.Add(id)
		switch parent := r.Manifest.Nodes[id]; {
		case parent.Ephemeral():
			if missing := r.missingParent(parent, seen); missing != nil {
				return missing
			}
		case r.isStoredByName(parent):
			if _, exists, err := r.warehouse.Relation(parent.Relation); err == nil && !exists {
				return parent
			}
		}
	}
	return nil
}

// isStoredByName is false for a source that is read from a file, and for a node that is deferred to another target.
func (r *nodeReader) isStoredByName(node *manifest.Node) bool {
	if node.Kind == manifest.Source {
		relation, err := r.Env.NodeRelation(node)
		return err == nil && relation.String() == r.Dialect.Render(node.Relation)
	}
	if r.Env.Defer != nil && node.Kind.Refable() {
		_, deferred, err := r.Env.Defer(node, r.warehouse)
		return err == nil && !deferred
	}
	return node.Kind.Refable()
}

func (r *nodeReader) notBuilt(parent *manifest.Node) error {
	return r.NeedsData(diag.Errorf(r.node.At, "%s does not exist", parent.RelationName).WithHint("%s", parent.HowToGet()))
}

// NeedsData implements nodetype.Reader.
func (r *nodeReader) NeedsData(problem *diag.Diagnostic) error {
	problem.Message = fmt.Sprintf("the SQL of '%s' depends on data that is not there yet: %s", r.node.Name, problem.Message)
	problem.Cause = ErrNeedsData
	return problem
}

// Describe implements nodetype.Reader.
func (r *nodeReader) Describe(query string, lines []int32) ([]dialect.Column, error) {
	return askOf(r, query, lines, r.warehouse.Describe)
}

// Query implements nodetype.Reader.
func (r *nodeReader) Query(query string, lines []int32) (*dialect.Result, error) {
	return askOf(r, query, lines, func(sql string) (*dialect.Result, error) {
		return r.warehouse.Execute(sql, dbt.Execution{Fetch: true, Limit: -1})
	})
}

// askOf sends a query with the ephemeral models that it may read, and places a refusal in the node's file.
func askOf[T any](r *nodeReader, query string, lines []int32, send func(string) (T, error)) (answer T, err error) {
	ctes, err := r.ctes(r.ctx, r.templates.Ephemerals(), r.warehouse, dbt.RunOptions{ThreadID: r.options.ThreadID, InNodeFile: true})
	if err != nil {
		return answer, err
	}
	query, lines = r.Dialect.PrependCTEs(query, lines, definitionsOf(ctes))
	answer, err = send(query)
	refused, ok := errors.AsType[refusal](err)
	if !ok {
		return answer, err
	}
	problem := &diag.Diagnostic{Message: refused.Error(), Cause: err}
	if line := refused.StatementLine(); line > 0 && line <= len(lines) && lines[line-1] > 0 {
		problem.Position = diag.Position{File: r.node.At.File, Line: int(lines[line-1])}
	}
	return answer, problem
}
