package runner

import (
	"context"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/materialize"
)

// build is the commands run, seed, snapshot, test and build.
func (in *invocation) build(ctx context.Context) error {
	kinds := map[string][]manifest.Kind{
		"run":      {manifest.Model},
		"seed":     {manifest.Seed},
		"snapshot": {manifest.Snapshot},
		"test":     {manifest.Test, manifest.UnitTest},
		"build": {
			manifest.Model, manifest.Seed, manifest.Snapshot, manifest.Test, manifest.UnitTest,
			manifest.Exposure, manifest.SavedQuery, manifest.Function,
		},
	}
	if _, err := in.eventTimes(); err != nil {
		return err
	}
	nodes, err := in.selected(kinds[in.options.Which]...)
	if err != nil {
		return err
	}
	return in.execute(ctx, task{nodes: nodes, work: in.renewingViews(nodes, leased((*attempt).buildNode)), builds: true, hooks: true, testsGate: in.options.Which == "build"})
}

// prepare connects, so that a wrong profile fails once, and makes the schemas that the nodes need.
func (r *run) prepare(ctx context.Context) error {
	job := r.mainJob(ctx)
	if _, err := job.Conn(); err != nil {
		return err
	}
	seen := map[dialect.Key]bool{}
	for _, node := range r.nodes {
		schema := node.Relation.InSchema()
		if key := r.project.Dialect.Key(schema); r.hasRelation(node) && !seen[key] {
			seen[key], r.schemas = true, append(r.schemas, schema)
			if err := job.End(job.EnsureSchema(schema)); err != nil {
				return locate(err, node)
			}
		}
	}
	return job.Finish(nil)
}

func (in *invocation) hasRelation(node *manifest.Node) bool {
	if node.Kind == manifest.Test {
		stores, configured := node.Config.Value("store_failures").(bool)
		return stores || !configured && in.options.StoreFailures
	}
	return node.HasObject()
}

func (a *attempt) buildNode() error {
	switch node := a.node; {
	case node.Kind == manifest.Exposure || node.Kind == manifest.SavedQuery:
		a.result.Status, a.result.Message, a.result.Failures = event.NoOp, "NO-OP", new(int64)
		return nil
	case node.Kind == manifest.Function:
		return diag.Errorf(node.At, "purlin cannot create the function %s", node.Name).WithHint("create it in a hook, and leave it out with --exclude-resource-type function")
	case node.Language == "python":
		return diag.Errorf(node.At, "purlin cannot run the Python model %s", node.Name).WithHint("write it in SQL, or leave it out with --exclude %s+", node.Name)
	case node.Kind == manifest.UnitTest:
		return a.unitTest()
	case node.Kind == manifest.Test:
		return a.compileAnd(a.dataTest)
	case node.Ephemeral():
		return a.compileOnly()
	case node.Declared != nil:
		return a.compileAnd(a.materialize)
	case a.isMicrobatch():
		return a.recorded(a.microbatch)
	}
	return a.recorded(func() error { return a.compileAnd(a.materialize) })
}

func (a *attempt) compileOnly() error {
	return a.compileAnd(func(*materialize.Job) error { return nil })
}

func (a *attempt) materialize(job *materialize.Job) error {
	if len(a.audits.tests[a.node]) > 0 {
		job.AuditWith(a.audit)
	}
	job.AppendOnce(a.retried.appended(a.node.ID), func(progress event.Append) error {
		a.result.Append = &progress
		note := &event.Result{Node: a.node, Status: event.Skipped, Append: &progress}
		if progress.MayCommit() {
			return a.journal.NoteProgress(note)
		}
		a.journal.Note(note)
		return nil
	})
	build := job.Materialize
	if a.node.Declared != nil {
		build = func() error { return job.RunNode(a.deployment, a.options.Empty) }
	}
	if err := build(); err != nil {
		return err
	}
	a.respond(job)
	if a.node.Kind == manifest.Seed && a.options.Show {
		return a.showSeed(job)
	}
	return nil
}

func (a *attempt) showSeed(job *materialize.Job) error {
	const shownRows = 10
	rows, err := job.Preview(shownRows)
	if err == nil {
		a.presentRows(a.node, rows)
	}
	return err
}

// respond reports the answer to the job's main statement.
func (a *attempt) respond(job *materialize.Job) {
	response := &dbt.Response{Message: "OK"}
	if main := job.Templates().Stored("main"); main != nil && main.Response != nil {
		response = main.Response
	}
	a.result.Message = response.Message
	a.result.Response = event.Response{Message: response.Message, Code: response.Code, QueryID: response.QueryID}
	if rows, counted := py.AsInt(response.RowsAffected); counted {
		a.result.Response.RowsAffected = &rows
	}
}
