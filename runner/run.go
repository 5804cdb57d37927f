package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/event"
	"purlin/runner/schedule"
)

// task is what a command does with the nodes that it selects.
type task struct {
	nodes []*manifest.Node
	work  func(*attempt) error
	// builds has schemas made beforehand, hooks has the project's hooks run, and testsGate has tests hold back what follows them.
	builds, hooks, testsGate bool
	// silent keeps nodes that go well out of the progress lines.
	silent bool
	// record, if set, writes the results in place of run_results.json.
	record func([]*event.Result, time.Duration) error
}

// run is a task under way.
type run struct {
	*invocation
	task
	total int
	// schemas are those in which the nodes are built.
	schemas []dialect.Relation

	mu      sync.Mutex
	begun   int
	results []*event.Result
}

var (
	errFailFast = errors.New("another node failed, and --fail-fast is set")
	// errIncomplete is no ErrFailed because, as in dbt, a node that cannot be compiled or previewed means that the project is wrong.
	errIncomplete = errors.New("the command could not finish, because of the failures above")
)

// execute runs a task and writes its artifacts. It is an error if any node fails.
func (in *invocation) execute(ctx context.Context, t task) error {
	r := &run{invocation: in, task: t}
	for _, node := range t.nodes {
		if !node.Ephemeral() {
			r.total++
		}
	}
	if err := r.startJournal(); err != nil {
		return err
	}
	start := time.Now()
	if r.idle() {
		if err := in.warn(diag.Problemf("Nothing is selected, so there is nothing to do").Named("NothingToDo")); err != nil {
			return err
		}
	} else if err := r.all(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	return r.finish(ctx, time.Since(start))
}

// idle reports whether there is nothing to do: no node, and no hook of the project that is to be retried.
func (r *run) idle() bool { return len(r.nodes) == 0 && !r.retried.hasHookLeft(r.project.Manifest) }

// finish writes the artifacts, and ends the run.
func (r *run) finish(ctx context.Context, elapsed time.Duration) error {
	interrupted := ctx.Err() != nil
	r.maskCompiled()
	err := r.writeArtifacts(elapsed)
	r.journal.Close(err == nil)
	r.emit(event.RunFinished{Command: r.options.Which, Results: r.results, Elapsed: elapsed, Interrupted: interrupted})
	return cmp.Or(err, r.outcome(interrupted))
}

func (r *run) outcome(interrupted bool) error {
	failed := slices.ContainsFunc(r.results, func(r *event.Result) bool { return r.Status.IsFailure() })
	switch {
	case failed && r.silent && !interrupted:
		return errIncomplete
	case failed || interrupted:
		return ErrFailed
	}
	return nil
}

func (r *run) all(ctx context.Context) error {
	m, target := r.project.Manifest, r.project.Workspace.Target
	if target.Implicit && !r.silent {
		r.sayf("The project names no profile, so it runs on the DuckDB file %s", r.shownPath(target.Settings.Text("path")))
	}
	if r.builds {
		if err := r.prepare(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		if err := r.openLedgerToBuild(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
	r.emit(event.RunStarted{Command: r.options.Which, Target: target.Name, Threads: target.Threads, Total: r.total})
	nodesCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if r.hooks && !r.projectHooks(ctx, m.OnRunStart, nil) && r.shared.Args.Bool("skip_nodes_if_on_run_start_fails") {
		stop(errors.New("an on-run-start hook failed"))
	}
	r.plan(ctx).Run(nodesCtx, target.Threads, schedule.Work{
		Run: func(worker int, node *manifest.Node) bool {
			passed := r.node(nodesCtx, worker, node)
			if !passed && r.options.FailFast {
				stop(errFailFast)
			}
			return passed
		},
		Skip: r.skip,
	})
	r.closeLedger(ctx)
	if r.hooks {
		r.projectHooks(ctx, m.OnRunEnd, r.endValues)
	}
	return nil
}

func (r *run) plan(ctx context.Context) *schedule.Plan {
	plan := schedule.New(r.project.Manifest.Nodes, r.project.Graph, r.nodes, r.testsGate)
	if r.builds {
		r.pool.Session(ctx, 1, nil).ListAhead(r.schemas)
		r.planAudits(plan)
		plan.KeepUndeclaredOrder(r.project.Manifest, r.project.Dialect)
		if r.options.FailFast || r.project.Workspace.Target.Threads == 1 {
			plan.StartByDepth()
		}
	}
	return plan
}

// number gives a node its place in the progress lines, or 0 if it has none.
func (r *run) number(node *manifest.Node) int {
	if node.Ephemeral() {
		return 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun++
	return r.begun
}

func (r *run) node(ctx context.Context, worker int, node *manifest.Node) bool {
	started := event.NodeStarted{
		Node: node, Label: label(node), Index: r.number(node), Total: r.total,
		Thread: fmt.Sprintf("Thread-%d (worker)", worker), At: time.Now(),
	}
	if !r.silent && !node.Ephemeral() {
		r.emit(started)
	}
	result := r.audits.result(node)
	if result == nil {
		result = r.attempt(ctx, worker, started, nil, r.work)
	}
	failed := result.Status.IsFailure()
	if failed || !r.silent && !node.Ephemeral() {
		r.emit(event.NodeFinished{Label: started.Label, Index: started.Index, Total: r.total, Result: result})
	}
	// An ephemeral model is no result of its own, unless it fails or was asked for.
	if failed || !node.Ephemeral() || r.silent && len(r.options.Select) > 0 {
		r.add(result)
	}
	return !failed
}

func (r *run) skip(node, blocker *manifest.Node) {
	if node.Ephemeral() {
		return
	}
	result := &event.Result{Node: node, Status: event.Skipped, Thread: "main"}
	if audited := r.audits.result(node); audited != nil && audited.Status.IsFailure() {
		result = audited
	} else if blocker != nil {
		result.Message = "because " + blocker.Name + " failed"
	}
	r.emit(event.NodeFinished{Label: label(node), Index: r.number(node), Total: r.total, Result: result})
	r.add(result)
}

func (r *run) add(result *event.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results = append(r.results, r.retried.carryOver(result))
	r.journal.Note(result)
}

func label(node *manifest.Node) string {
	name := node.Relation.Schema + "." + node.Relation.Identifier
	switch node.Kind {
	case manifest.Model:
		return fmt.Sprintf("%s %s model %s", node.Language, node.Config.Materialized(), name)
	case manifest.Seed:
		return "seed file " + name
	case manifest.Snapshot:
		return "snapshot " + name
	case manifest.Source:
		return "freshness of " + node.Source.SourceName + "." + node.Name
	}
	return node.Kind.Noun() + " " + node.Name
}
