package runner

import (
	"context"
	"slices"
	"sync"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/materialize"
)

func (in *invocation) show(ctx context.Context) error {
	if in.options.InlineDirect != "" {
		return in.showDirect(ctx)
	}
	if len(in.options.Select) == 0 && in.options.Selector == "" && in.options.Inline == "" {
		return diag.Problemf("show needs something to preview").WithHint("name a node with --select, or give a query with --inline")
	}
	nodes, err := in.selectedOrInline(ctx)
	if err != nil {
		return err
	}
	// Tests come along with a model, but nobody asked to see their rows.
	if slices.ContainsFunc(nodes, func(node *manifest.Node) bool { return node.Kind != manifest.Test }) {
		nodes = slices.DeleteFunc(nodes, func(node *manifest.Node) bool { return node.Kind == manifest.Test && !in.isNamed(node) })
	}
	var previews sync.Map
	err = in.execute(ctx, task{nodes: nodes, silent: true, work: func(a *attempt) error {
		return a.compileAnd(func(job *materialize.Job) error {
			rows, err := job.Preview(in.options.Limit)
			if err == nil {
				previews.Store(a.node, rows)
			}
			return err
		})
	}})
	for _, node := range nodes {
		if rows, ok := previews.Load(node); ok {
			in.presentRows(node, rows.(*dialect.Result))
		}
	}
	return err
}

// showDirect previews SQL that is not a template.
func (in *invocation) showDirect(ctx context.Context) error {
	job := in.mainJob(ctx)
	rows, err := job.Execute(in.options.InlineDirect, dbt.Execution{Fetch: true, Limit: in.options.Limit})
	if err = job.Finish(err); err != nil {
		return err
	}
	in.presentRows(&manifest.Node{Kind: manifest.InlineQuery}, rows)
	return nil
}
