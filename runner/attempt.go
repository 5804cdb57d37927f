package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"purlin/compiler/dbt"
	"purlin/compiler/defect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/lease"
	"purlin/runner/materialize"
	"purlin/runner/warehouse"
)

// attempt is one node on one worker.
type attempt struct {
	*invocation
	ctx     context.Context
	worker  int
	node    *manifest.Node
	context dbt.RunOptions
	result  *event.Result
	holder  *lease.Holder
}

// attempt has work done on a node, whose templates also see values, and turns any error into its result.
func (in *invocation) attempt(ctx context.Context, worker int, started event.NodeStarted, values map[string]py.Value, work func(*attempt) error) *event.Result {
	ctx, cancel, err := withTimeout(ctx, started.Node)
	defer cancel()
	ctx, holder := lease.NewHolder(ctx, in.leases)
	a := &attempt{
		invocation: in, ctx: ctx, worker: worker, node: started.Node, holder: holder,
		context: dbt.RunOptions{ThreadID: started.Thread, Values: values},
		result:  &event.Result{Node: started.Node, Status: event.Success, Thread: started.Thread},
	}
	if err == nil {
		err = defect.Survive(func() error { return work(a) })
	}
	if err != nil {
		a.result.Status, a.result.Message = event.Errored, a.explain(err)
		if refused, ok := errors.AsType[*warehouse.Error](err); ok {
			a.result.Response.QueryID = refused.QueryID
		}
		if a.node.Kind == manifest.Source {
			a.result.Status = event.RuntimeError
		}
		if errors.Is(context.Cause(ctx), errFailFast) {
			a.result.Status = event.Skipped
		}
	}
	if in.release(ctx, holder, worker, a.node); err != nil && holder.Lost() != nil {
		a.result.Message = fmt.Sprintf("Cancelled: %v", holder.Lost())
	}
	a.result.Started, a.result.Elapsed = started.At, time.Since(started.At)
	return a.result
}

func (a *attempt) explain(err error) string {
	if a.ctx.Err() != nil {
		return fmt.Sprintf("Cancelled: %v", context.Cause(a.ctx))
	}
	return a.blameUnbuilt(locate(err, a.node)).Error()
}

// job runs steps on the worker's connection, and commits or undoes what they leave open.
func (a *attempt) job(steps func(*materialize.Job) error) error {
	job := a.jobs.Job(a.ctx, a.pool.Session(a.ctx, a.worker, a.node), a.node, a.context)
	job.HoldWith(a.holder)
	if a.node.Kind != manifest.Operation {
		defer a.pool.Refresh(a.worker)
	}
	return job.Finish(defect.Survive(func() error { return steps(job) }))
}

// compileAnd compiles the node and then executes it, timing each.
func (a *attempt) compileAnd(execute func(*materialize.Job) error) error {
	return a.job(func(job *materialize.Job) error {
		if err := a.timed("compile", func() error { return a.compileNode(job) }); err != nil {
			return err
		}
		return a.timed("execute", func() error { return execute(job) })
	})
}

func (a *attempt) timed(phase string, step func() error) error {
	start := time.Now()
	err := step()
	a.result.Timing = append(a.result.Timing, event.Phase{Name: phase, Start: start, End: time.Now()})
	return err
}

func (a *attempt) compileNode(job *materialize.Job) error {
	switch a.node.Kind {
	case manifest.Model, manifest.Snapshot, manifest.Test, manifest.Analysis, manifest.Operation, manifest.InlineQuery:
	default:
		return nil
	}
	return job.Compile()
}
