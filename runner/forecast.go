package runner

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/dag"
	"purlin/runner/deploy"
	"purlin/runner/materialize"
	"purlin/runner/schedule"
)

// forecaster binds the selected nodes, what they read that is not built, and what reads a column that they change.
type forecaster struct {
	*invocation
	ctx                  context.Context
	selected, downstream dag.Set
	// forecasts has a *materialize.Forecast by id, for each node that needed binding.
	forecasts sync.Map
	problems  diag.Collector
}

// forecast returns the plan for some nodes, or every problem that binding them shows.
func (in *invocation) forecast(ctx context.Context, nodes []*manifest.Node) (*deploy.Plan, error) {
	graph, f := in.project.Graph, &forecaster{invocation: in, ctx: ctx, selected: dag.Set{}}
	for _, node := range nodes {
		f.selected.Add(node.ID)
	}
	f.downstream = graph.Descendants(f.selected, dag.Unlimited)
	maps.Copy(f.downstream, f.selected)
	upstream := graph.Ancestors(f.downstream, dag.Unlimited)
	var related []*manifest.Node
	for _, id := range graph.Order() {
		if node := in.project.Manifest.Nodes[id]; node.Kind.Refable() && (f.downstream.Has(id) || upstream.Has(id)) {
			related = append(related, node)
		}
	}
	workers := in.project.Workspace.Target.Threads
	if in.project.Dialect.IsEmbedded() {
		// Binding is this process's own work, and one statement keeps only one core busy.
		workers = max(workers, runtime.GOMAXPROCS(0))
	}
	in.eachAfterParents(ctx, workers, related, f.visit)
	if err := cmp.Or(ctx.Err(), f.problems.Err()); err != nil {
		return nil, err
	}
	plan := &deploy.Plan{}
	for _, node := range related {
		if forecast := f.of(node.ID); forecast != nil && f.selected.Has(node.ID) {
			if forecast.Change != nil {
				plan.Changes = append(plan.Changes, forecast.Change)
			}
			if forecast.Unchecked != "" {
				plan.Unchecked = append(plan.Unchecked, deploy.Unchecked{Name: node.Name, Reason: forecast.Unchecked})
			}
		}
	}
	return plan, nil
}

// eachAfterParents gives each node a worker, once its parents have had theirs. It passes over those below one for which work returns false.
func (in *invocation) eachAfterParents(ctx context.Context, workers int, nodes []*manifest.Node, work func(worker int, node *manifest.Node) bool) {
	schedule.New(in.project.Manifest.Nodes, in.project.Graph, nodes, false).Run(ctx, workers, schedule.Work{
		Run:  work,
		Skip: func(_, _ *manifest.Node) {},
	})
}

func (f *forecaster) of(id string) *materialize.Forecast {
	stored, _ := f.forecasts.Load(id)
	forecast, _ := stored.(*materialize.Forecast)
	return forecast
}

// inputs returns the outlook of each object that a node reads, by itself or through an ephemeral model.
func (f *forecaster) inputs(node *manifest.Node) deploy.Outlooks {
	var inputs deploy.Outlooks
	for _, id := range node.Parents {
		parent, forecast := f.project.Manifest.Nodes[id], f.of(id)
		switch {
		case forecast != nil && parent.Ephemeral():
			for _, input := range forecast.Outlook.Inputs {
				if !slices.Contains(inputs, input) {
					inputs = append(inputs, input)
				}
			}
			inputs = append(inputs, forecast.Outlook)
		case forecast != nil:
			inputs = append(inputs, forecast.Outlook)
		case parent.Kind.Refable():
			inputs = append(inputs, &deploy.Outlook{Object: parent.Relation})
		}
	}
	return inputs
}

func (f *forecaster) visit(worker int, node *manifest.Node) bool {
	job := f.jobOn(f.ctx, worker, node)
	forecast, err := f.bind(job, node)
	if err = job.Finish(err); err != nil {
		f.problems.Add(locate(err, node))
		return false
	}
	if forecast != nil {
		f.forecasts.Store(node.ID, forecast)
	}
	return true
}

func (f *forecaster) bind(job *materialize.Job, node *manifest.Node) (*materialize.Forecast, error) {
	inputs, selected := f.inputs(node), f.selected.Has(node.ID)
	affected := f.downstream.Has(node.ID) && slices.ContainsFunc(inputs, func(o *deploy.Outlook) bool { return o.Columns != nil })
	if !selected && !affected && !node.Ephemeral() {
		if readable, err := f.isReadable(job, node); readable || err != nil {
			return nil, err
		}
	}
	forecast, err := job.Forecast(f.deployment, inputs)
	switch {
	case err != nil && (selected || affected):
		return nil, err
	case err != nil:
		// Its mistakes are no concern of this plan.
		forecast = &materialize.Forecast{Outlook: &deploy.Outlook{Object: node.Relation, Unsure: true, Unknown: true, WaitsFor: node.Name}}
	case !selected && forecast.Outlook.Columns != nil:
		forecast.Outlook.WaitsFor = node.Name
	}
	if node.Ephemeral() {
		forecast.Outlook.Inputs = inputs
	}
	return forecast, nil
}

// isReadable reports whether a node is built, here or in the target that it is deferred to.
func (f *forecaster) isReadable(job *materialize.Job, node *manifest.Node) (bool, error) {
	_, exists, err := job.Relation(node.Relation)
	if deferTo := f.project.Env.Defer; err == nil && !exists && deferTo != nil {
		_, exists, err = deferTo(node, job)
	}
	return exists, err
}
