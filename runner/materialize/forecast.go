package materialize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/columns"
	"purlin/runner/deploy"
	"purlin/runner/session"
)

// Forecast is what a plan learns of one node.
type Forecast struct {
	// Change is nil for an ephemeral model, and for a node file that is unchecked.
	Change  *deploy.Change
	Outlook *deploy.Outlook
	// Unchecked says why the node could not be bound, or is "".
	Unchecked string
}

// preview is the warehouse as it will be. It changes nothing.
type preview struct {
	*Job
	inputs deploy.Outlooks
	// foundNothing is set once a template's query has come back empty, and refused once the warehouse has rejected a query.
	foundNothing, refused bool
}

// Forecast binds the node to the columns that its inputs will have, and works out its change.
func (j *Job) Forecast(deployment *deploy.Deployment, inputs deploy.Outlooks) (*Forecast, error) {
	p := &preview{Job: j, inputs: inputs}
	f := &Forecast{Outlook: &deploy.Outlook{Object: j.node.Relation}}
	j.templates = j.run.Project.Env.Run(j.ctx, j.node, p, j.options)
	var err error
	if j.node.Declared == nil && !j.node.Ephemeral() {
		if f.Change, err = deployment.Model(j.DeployConn(), j.node, j.contractConstraints); err != nil {
			return nil, err
		}
	}
	if err := p.bind(deployment, f); err != nil {
		if f.Unchecked = p.excuse(err); f.Unchecked == "" {
			return nil, err
		}
		if err := p.guess(f); err != nil {
			return nil, err
		}
	}
	f.Outlook.Unsure = f.Outlook.Unsure || p.foundNothing || slices.ContainsFunc(inputs, func(o *deploy.Outlook) bool { return o.Unsure })
	return f, nil
}

// unchecked is an error that only says why a node cannot be bound yet.
type unchecked string

func (u unchecked) Error() string { return string(u) }

func (unchecked) Is(target error) bool { return target == compiler.ErrNeedsData }

const needsData = "its SQL depends on data that is not there yet"

// excuse returns why an error need not be the node's fault, or "".
func (p *preview) excuse(err error) string {
	if reason, ok := errors.AsType[unchecked](err); ok {
		return string(reason)
	}
	config, message := p.node.Config, strings.ToLower(err.Error())
	prepared := config.Bool("pre-hook") && p.node.Declared == nil || config.Bool("sql_header") || len(p.run.Project.Manifest.OnRunStart) > 0
	switch unsure := slices.IndexFunc(p.inputs, func(o *deploy.Outlook) bool { return o.Unsure }); {
	case p.ctx.Err() != nil:
	case p.foundNothing || errors.Is(err, compiler.ErrNeedsData) && !p.refused:
		return needsData
	case p.refused && unsure >= 0:
		return fmt.Sprintf("the columns of %s are not certain yet", p.inputs[unsure].Object.Identifier)
	case p.refused && prepared && (strings.Contains(message, "does not exist") || strings.Contains(message, "unknown function")):
		return "it reads something that a hook may be yet to create"
	}
	return ""
}

// guess has the readers of an unchecked node make do with the object that is there.
func (p *preview) guess(f *Forecast) error {
	stored, err := p.stored(f.Change)
	if f.Change != nil {
		f.Outlook = f.Change.Outlook(stored)
	}
	if f.Outlook.Unsure, f.Outlook.Unknown = true, len(stored) == 0 && !p.node.Ephemeral(); f.Outlook.Unknown {
		f.Outlook.WaitsFor = p.node.Name
	}
	return err
}

// stored returns the columns of the node's object, wherever that is now.
func (p *preview) stored(change *deploy.Change) ([]dialect.Column, error) {
	object := p.node.Relation
	if change != nil && change.From != nil {
		object = *change.From
	}
	if _, exists, err := p.Job.Relation(object); err != nil || !exists || p.node.Ephemeral() {
		return nil, err
	}
	return p.Job.Columns(object)
}

func (p *preview) bind(deployment *deploy.Deployment, f *Forecast) error {
	if i := slices.IndexFunc(p.inputs, func(o *deploy.Outlook) bool { return o.Unknown }); i >= 0 {
		return unchecked(fmt.Sprintf("the columns of %s are not known yet", p.inputs[i].Object.Identifier))
	}
	if p.node.Language == "python" {
		return unchecked("it is written in Python")
	}
	if p.node.Kind != manifest.Seed {
		compiled, err := p.run.Project.Compile(p.ctx, p.node, p, p.options)
		if err != nil {
			return err
		}
		p.node.Compiled = compiled
		p.templates.Set("sql", compiled.Code)
	}
	if p.node.Declared != nil {
		return p.bindDeclared(deployment, f)
	}
	return p.bindModel(deployment, f)
}

func (p *preview) bindDeclared(deployment *deploy.Deployment, f *Forecast) error {
	// A parent that was deployed but never run says nothing about the columns that its rows will give.
	if p.foundNothing && len(p.inputs) > 0 {
		return unchecked(needsData)
	}
	shape, err := p.nodeShape(p.Describe)
	if err != nil {
		return err
	}
	// From here on, no error is for want of data.
	p.refused, p.foundNothing = false, false
	if f.Change, err = deployment.Node(p.DeployConn(), &shape.Want); err != nil {
		return err
	}
	isView := shape.Object.Kind == dialect.View
	if i := slices.IndexFunc(p.inputs, func(o *deploy.Outlook) bool { return o.WaitsFor != "" }); i >= 0 && isView && len(f.Change.Stages) > 0 {
		f.Change.WaitsFor = p.inputs[i].WaitsFor
	}
	f.Outlook = f.Change.Outlook(deploy.Plain(shape.Columns))
	if isView {
		f.Outlook.Rows, f.Outlook.Inputs = shape.typedQuery(p.dialect), p.inputs
	}
	if shape.opaque && len(f.Change.Stages) > 0 {
		f.Unchecked, f.Outlook = "its create_sql does not show its columns", &deploy.Outlook{Object: shape.Object, Unsure: true, Unknown: true}
	}
	return nil
}

func (p *preview) bindModel(deployment *deploy.Deployment, f *Forecast) error {
	wanted, err := p.modelColumns()
	if err != nil && deployment.HasOwnMaterialization(p.node) {
		return unchecked("its materialization is the project's own")
	}
	if err != nil || p.node.Ephemeral() {
		return err
	}
	stored, err := p.stored(f.Change)
	if err != nil {
		return err
	}
	if len(stored) > 0 {
		wanted = p.afterRun(deployment, stored, wanted)
	}
	f.Outlook = f.Change.Outlook(stored)
	f.Outlook.Unsure = deployment.HasOwnMaterialization(p.node) && len(stored) == 0
	if !columns.Compare(p.dialect, stored, wanted).IsEmpty() {
		f.Outlook.Columns, f.Outlook.Rows, f.Outlook.WaitsFor = wanted, "", p.node.Name
	}
	return nil
}

// modelColumns returns the columns that a SQL model, a seed or a snapshot would be created with.
func (p *preview) modelColumns() ([]dialect.Column, error) {
	switch p.node.Kind {
	case manifest.Seed:
		if _, err := p.Seed(); err != nil {
			return nil, err
		}
		return p.seedColumns(), nil
	case manifest.Snapshot:
		if _, err := p.Describe(p.sql()); err != nil {
			return nil, err
		}
		strategy, err := p.snapshotStrategy(&target{})
		if err != nil {
			return nil, err
		}
		first, err := p.text("build_snapshot_table", strategy, p.sql())
		if err != nil {
			return nil, err
		}
		return p.Describe(first)
	}
	return p.Describe(p.sql())
}

// afterRun returns the columns that a stored object has once its materialization has seen those of its query.
func (p *preview) afterRun(deployment *deploy.Deployment, stored, given []dialect.Column) []dialect.Column {
	policy := p.node.Config.Text("on_schema_change")
	incremental := p.node.Config.Materialized() == "incremental"
	switch {
	case p.node.Kind == manifest.Snapshot || incremental && policy == appendColumns:
		return slices.Concat(stored, columns.Compare(p.dialect, stored, given).Added)
	case incremental && policy != syncColumns, p.foundNothing, deployment.HasOwnMaterialization(p.node):
		return stored
	}
	return given
}

// Describe implements dbt.Warehouse.
func (p *preview) Describe(query string) ([]dialect.Column, error) {
	typed := p.inputs.Typed(p.dialect, query)
	if known, ok := p.run.described.Load(typed); ok {
		return slices.Clone(known.([]dialect.Column)), nil
	}
	described, err := p.Job.Describe(typed)
	if err == nil {
		p.run.described.Store(typed, slices.Clone(described))
	}
	if refused, ok := errors.AsType[*session.StatementError](err); ok {
		refused.SQL, p.refused = query, true
	}
	return described, err
}

// Execute implements dbt.Warehouse, for statements that only read.
func (p *preview) Execute(sql string, how dbt.Execution) (*dialect.Result, error) {
	if slices.ContainsFunc(p.dialect.Split(sql), func(s dialect.Statement) bool { return !p.OnlyReads(s.SQL) }) {
		return nil, unchecked("its template changes the warehouse, which a plan must not")
	}
	filled, ok := p.inputs.Filled(p.dialect, sql)
	if !ok {
		return nil, unchecked(needsData)
	}
	how.Begin = false
	result, err := p.Job.Execute(filled, how)
	switch {
	case err != nil && filled != sql:
		return nil, unchecked(needsData)
	case err != nil:
		p.refused = true
	case how.Fetch && (len(result.Rows) == 0 || len(result.Rows) == 1 && !slices.ContainsFunc(result.Rows[0], py.Truth)):
		p.foundNothing = true
	}
	return result, err
}

// Columns implements dbt.Warehouse.
func (p *preview) Columns(relation dialect.Relation) ([]dialect.Column, error) {
	if outlook := p.inputs.StandIn(p.dialect, relation); outlook != nil {
		return outlook.Columns, nil
	}
	return p.Job.Columns(relation)
}

// Relation implements dbt.Warehouse.
func (p *preview) Relation(relation dialect.Relation) (dialect.Relation, bool, error) {
	if outlook := p.inputs.StandIn(p.dialect, relation); outlook != nil {
		return outlook.Object.WithKind(cmp.Or(outlook.Object.Kind, dialect.Table)), true, nil
	}
	return p.Job.Relation(relation)
}

// Builtin implements dbt.Warehouse. The runner's own steps act on real objects, so a contract waits for the run.
func (p *preview) Builtin(name string) (py.Value, bool) {
	if _, found := p.Job.Builtin(name); !found {
		return nil, false
	}
	return py.Func(func(py.Args) (py.Value, error) { return "", nil }), true
}
