package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/runner/deploy"
	"purlin/runner/event"
	"purlin/runner/lease"
)

// deployWorker has a connection of its own, which no change of the deploy uses.
const deployWorker = 0

// deployAlone carries out a deploy once no other is under way on the target.
func (in *invocation) deployAlone(ctx context.Context) error {
	ctx, holder := lease.NewHolder(ctx, in.leases)
	defer in.release(ctx, holder, deployWorker, nil)
	if err := in.holdTarget(ctx, holder); err != nil {
		return in.refuse(err, "Nothing was changed.")
	}
	err := in.deploy(ctx)
	if cause := context.Cause(ctx); err != nil && !errors.Is(cause, ctx.Err()) {
		in.emit(event.Message{Level: event.Error, Text: fmt.Sprintf("The deploy was stopped: %v", cause)})
	}
	return err
}

func (in *invocation) holdTarget(ctx context.Context, holder *lease.Holder) error {
	job, home := in.mainJob(ctx), in.project.Home()
	// A profile that does not work is reported by the deploy itself.
	if shared, _ := job.Shared(); shared == nil {
		return nil
	}
	if err := job.Finish(job.EnsureSchema(home)); err != nil {
		return err
	}
	if _, err := holder.TakeDeploy(in.pool.Session(ctx, deployWorker, nil), home); err != nil {
		return err
	}
	in.pool.ForgetCatalog()
	return nil
}

func (in *invocation) carryOut(ctx context.Context, plan *deploy.Plan) error {
	ready := &deploy.Plan{Changes: slices.DeleteFunc(slices.Clone(plan.Changes), func(c *deploy.Change) bool { return c.WaitsFor != "" })}
	var refusals diag.Collector
	for _, change := range ready.Changes {
		refusals.Add(in.deployment.Consent.Check(change))
	}
	if err := refusals.Err(); err != nil {
		return in.refuse(err, "Nothing was changed.")
	}
	if err := errors.Join(in.applyAll(ctx, ready), in.flushLedger(ctx)); err != nil {
		return in.refuse(err, "The deploy stopped before its end. The next one does what is left.")
	}
	job := in.mainJob(ctx)
	in.goOnUnrecorded(job.Finish(in.deployment.Ledger.Compact(job.Session)))
	if done := ready.Pending(); len(done) > 0 {
		in.sayf("Deployed: %s.", deploy.Summary(done))
	}
	if waiting := len(plan.Changes) - len(ready.Changes); waiting > 0 {
		in.sayf("Left for the next run: %s.", diag.Counted(waiting, "view"))
	}
	return nil
}

// applyAll changes the project's objects, and drops others only once all of that has gone well.
func (in *invocation) applyAll(ctx context.Context, plan *deploy.Plan) error {
	main := in.mainJob(ctx)
	if err := in.createLedger(main); err != nil {
		return err
	}
	changes := map[*manifest.Node]*deploy.Change{}
	for _, change := range plan.Changes {
		if change.Node == nil {
			continue
		}
		if changes[change.Node] = change; len(change.Stages) > 0 {
			if err := main.Finish(main.EnsureSchema(change.Object.InSchema())); err != nil {
				return locate(err, change.Node)
			}
		}
	}
	var failures diag.Collector
	// An error stops what has not begun, and lets the rest reach its end.
	in.eachAfterParents(ctx, in.project.Workspace.Target.Threads, slices.Collect(maps.Keys(changes)), func(worker int, node *manifest.Node) bool {
		if failures.Err() == nil {
			if err := in.deployChange(ctx, worker, changes[node]); err != nil {
				failures.Add(locate(err, node))
			}
		}
		return true
	})
	if err := cmp.Or(ctx.Err(), failures.Err()); err != nil {
		return err
	}
	for _, change := range plan.Changes {
		if change.Node != nil {
			continue
		}
		if err := in.deployChange(ctx, 1, change); err != nil {
			return fmt.Errorf("cannot drop %s: %w", change.Name, err)
		}
	}
	return nil
}

// deployChange carries out one change, while no run writes to a table that it touches.
func (in *invocation) deployChange(ctx context.Context, worker int, change *deploy.Change) error {
	ctx, holder := lease.NewHolder(ctx, in.leases)
	defer in.release(ctx, holder, worker, change.Node)
	job := in.jobOn(ctx, worker, change.Node)
	job.HoldWith(holder)
	for _, table := range change.Tables() {
		if _, err := holder.Take(job.Session, table); err != nil {
			return err
		}
	}
	return job.Finish(job.Deploy(in.deployment, change))
}
