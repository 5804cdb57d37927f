package runner

import (
	"context"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/runner/materialize"
	"purlin/runner/session"
	"purlin/runner/warehouse"
	"purlin/runner/warehouse/adapters"
)

// tokenLength is how much of the invocation's id goes into the names of helper relations.
const tokenLength = 12

// setUpJobs prepares what work on the warehouse needs. Nothing connects yet.
func (in *invocation) setUpJobs() {
	in.pool = session.NewPool(session.Config{
		Open:    func() (warehouse.Warehouse, error) { return in.openWarehouse(in.project.Workspace) },
		Dialect: in.project.Dialect, Emit: in.emit, DryRun: in.options.DryRun, Home: in.project.Home(),
	})
	token := strings.ReplaceAll(in.options.InvocationID, "-", "")
	in.jobs = &materialize.Run{Project: in.project, Token: token[:min(len(token), tokenLength)], Emit: in.emit, Secrets: in.secretVars()}
	in.leases = in.leaseOptions()
}

func (in *invocation) openWarehouse(workspace *project.Workspace) (warehouse.Warehouse, error) {
	return adapters.Open(workspace, adapters.Options{LockTimeout: in.options.LockTimeout, Notify: in.say, Secrets: in.secrets})
}

// jobOn starts work on a worker's connection that is no attempt, and so has no result. The node may be nil.
func (in *invocation) jobOn(ctx context.Context, worker int, node *manifest.Node) *materialize.Job {
	return in.jobs.Job(ctx, in.pool.Session(ctx, worker, node), node, dbt.RunOptions{ThreadID: "main"})
}

// mainJob works for no node, on the first worker's connection.
func (in *invocation) mainJob(ctx context.Context) *materialize.Job {
	return in.jobOn(ctx, 1, nil)
}
