// Package materialize turns a compiled node into a relation or a test's verdict. It owns the steps:
// what is atomic, checked and cleaned up. The text of statements comes from macros, which projects may override.
package materialize

import (
	"context"
	"fmt"
	"sync"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/seed"
	"purlin/runner/artifact"
	"purlin/runner/event"
	"purlin/runner/lease"
	"purlin/runner/session"
)

// Run is what the jobs of one invocation share.
type Run struct {
	Project *compiler.Project
	// Token is unique to the invocation, and part of the name of every helper relation.
	Token string
	Emit  event.Sink
	// Secrets are masked in the SQL that is kept.
	Secrets *diag.Secrets

	tags runTags
	// littered has, by schema, the result of Job.litter.
	littered sync.Map
	// described has the columns of each query that a plan has bound, which stay good since it changes nothing.
	described sync.Map
}

// Job is the work on one node. It is the warehouse that the node's templates see.
type Job struct {
	*session.Session
	run     *Run
	ctx     context.Context
	node    *manifest.Node
	dialect *dialect.Dialect
	options dbt.RunOptions

	templates *dbt.Context
	// audit is nil once it has run.
	audit    Audit
	seedFile *seed.File
	// helpers are the relations that last no longer than the job.
	helpers []dialect.Relation
	made    int
	// headerHasRun is set once the node's sql_header has been sent.
	headerHasRun bool
	// strayed is set once the job has made a schema, which Snowflake takes for the current one from then on.
	strayed bool
	sizing  sizing
	// guard is set while statements are watched for the sake of tags.
	guard *tagGuard
	// holder and appending may be nil.
	holder    *lease.Holder
	appending *appending
	// cloning is set only by the clone command.
	cloning *cloning
	// inputColumns are those of the input that a unit test is staging.
	inputColumns []dialect.Column
}

// Job starts the work on a node, which is nil for run-operation.
func (r *Run) Job(ctx context.Context, s *session.Session, node *manifest.Node, options dbt.RunOptions) *Job {
	j := &Job{Session: s, run: r, ctx: ctx, node: node, dialect: r.Project.Dialect, options: options}
	s.CommentWith(j.queryComment)
	return j
}

// Finish commits what is open if err is nil, else undoes it, and drops the job's helper relations.
func (j *Job) Finish(err error) error {
	err = j.End(err)
	j.dropHelpers()
	if j.strayed {
		j.Discard()
		j.strayed = false
	}
	return err
}

// Compile renders the node's SQL, for which it may query the warehouse, and keeps it under target/compiled.
func (j *Job) Compile() error {
	compiled, err := j.run.Project.Compile(j.ctx, j.node, j, j.options)
	if err != nil {
		return err
	}
	j.node.Compiled = compiled
	compiled.Path, err = j.writeSQL("compiled", compiled.Code)
	return err
}

// Templates returns the context in which the job calls macros.
func (j *Job) Templates() *dbt.Context {
	if j.templates == nil {
		j.templates = j.run.Project.Env.Run(j.ctx, j.node, j, j.options)
		if j.node != nil && j.node.Compiled != nil {
			j.useSQL(j.node.Compiled.Code)
		}
	}
	return j.templates
}

// useSQL gives materializations their query.
func (j *Job) useSQL(query string) {
	j.Templates().Set("sql", query)
	j.Templates().Set("compiled_code", query)
}

// sql returns the node's query, ready to be wrapped. A package's materialization may have changed it.
func (j *Job) sql() string {
	return j.dialect.TrimEnd(py.Str(j.variable("sql")))
}

func (j *Job) selectAll(relation dialect.Relation) string {
	return "select * from " + j.dialect.Render(relation)
}

// main runs the statement that counts as the node's own: it is kept under target/run, and its answer is reported.
func (j *Job) main(sql string, fetch bool) error {
	if err := j.keepSQL(sql); err != nil {
		return err
	}
	result, err := j.Execute(j.headerOnce(sql), dbt.Execution{Fetch: fetch, Limit: -1})
	if err == nil {
		j.storeMain(result)
	}
	return err
}

func (j *Job) storeMain(result *dialect.Result) {
	env := j.run.Project.Env
	j.Templates().Store("main", env.Response(result), env.NewTable(result))
}

func (j *Job) keepSQL(sql string) error {
	path, err := j.writeSQL("run", sql)
	if j.node.Compiled != nil {
		j.node.Compiled.BuildPath = path
	}
	return err
}

func (j *Job) writeSQL(folder, sql string) (string, error) {
	return artifact.WriteSQL(j.run.Project.Workspace, folder, j.node, j.options.Batch, j.run.Secrets.Mask(sql))
}

func (j *Job) log(level event.Level, format string, args ...any) {
	j.run.Emit(event.Message{Level: level, Text: fmt.Sprintf(format, args...), Node: j.node})
}
