package materialize

import (
	"slices"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/deploy"
	"purlin/runner/event"
)

// DeployConn returns the job as deploys use it.
func (j *Job) DeployConn() deploy.Conn {
	return deploy.Conn{Session: j.Session, Macro: j.text, Catalog: j.Catalog}
}

// RunNode builds a compiled node file: its structure, its pre-hooks, its rows unless empty is set, and its post-hooks.
func (j *Job) RunNode(deployment *deploy.Deployment, empty bool) error {
	if note := j.node.Declared.Note; note != "" {
		j.log(event.Info, "%s: %s", j.node.Name, note)
	}
	return j.withOwnSettings(func() error {
		shape, change, err := j.restructure(deployment)
		if err != nil {
			return err
		}
		load := &nodeLoad{shape: shape, ledger: deployment.Ledger, contentsID: change.Record.ContentsID}
		err = j.build(change.Object.Kind, func(t *target) error {
			j.Templates().Store("main", &dbt.Response{Message: "OK"}, nil)
			if t.replaced, load.table = change.Replaces, t.Relation; t.Kind == dialect.Table && !empty {
				return j.loadNode(load)
			}
			return nil
		})
		if err != nil || load.afterCommit == nil {
			return err
		}
		return j.Session.Atomically(load.afterCommit)
	})
}

// RenewView makes a node's view again, with its grants but without its hooks, if it is there and has a part that each run renews.
func (j *Job) RenewView(deployment *deploy.Deployment) error {
	if _, exists, err := j.Relation(j.node.Relation); err != nil || !exists {
		return err
	}
	if err := j.Compile(); err != nil || j.loading().With.Text("renewed") == "" {
		return err
	}
	return j.withTags(func() error {
		_, change, err := j.restructure(deployment)
		if err != nil {
			return err
		}
		return j.furnishNew(change)
	})
}

// furnishNew gives an object its indexes and grants, if the change has made it.
func (j *Job) furnishNew(change *deploy.Change) error {
	if !change.Replaces {
		return nil
	}
	return j.furnish(&target{Relation: change.Object, replaced: true})
}

func (j *Job) withOwnSettings(steps func() error) error {
	return j.onOwnWarehouse(func() error { return j.withQueryTag(func(*Job) error { return steps() }) })
}

// restructure brings the node's object up to date. Where DDL is transactional, a load that fails undoes that too.
func (j *Job) restructure(deployment *deploy.Deployment) (*nodeShape, *deploy.Change, error) {
	if err := j.runHeader(j.node); err != nil {
		return nil, nil, err
	}
	shape, err := j.nodeShape(j.Describe)
	if err != nil {
		return nil, nil, err
	}
	refresh, err := j.holds("should_full_refresh")
	if err != nil {
		return nil, nil, err
	}
	shape.Afresh = shape.Renewed != "" || refresh && j.node.Declared.KeepsRows() && deployment.Consent.Covers(j.node.Name, j.node.ID)
	shape.Unsent = j.headerOnce(shape.CreateView)
	change, err := deployment.Node(j.DeployConn(), &shape.Want)
	if err != nil {
		return nil, nil, err
	}
	return shape, change, inOrder(
		func() error { return j.publishView(shape) },
		func() error { return j.apply(deployment, change) },
		func() error { return j.auditView(shape) },
		j.commitForEarlyHooks,
	)
}

// commitForEarlyHooks ends the transaction if a pre-hook is to run outside any.
func (j *Job) commitForEarlyHooks() error {
	if slices.ContainsFunc(j.node.Config.Hooks("pre-hook"), func(h manifest.Hook) bool { return !h.Transaction }) {
		return j.Commit()
	}
	return nil
}

// publishView does for a view what loading does for a table: it keeps the SQL, and audits the rows before anybody sees them.
func (j *Job) publishView(shape *nodeShape) error {
	if shape.Object.Kind != dialect.View {
		return nil
	}
	if err := j.keepSQL(shape.CreateView); err != nil {
		return err
	}
	return j.auditTrial(&target{Relation: shape.Object}, shape.typedQuery(j.dialect))
}

// auditView audits a view that the open transaction has made, before a pre-hook can commit it.
func (j *Job) auditView(shape *nodeShape) error {
	if shape.Object.Kind != dialect.View {
		return nil
	}
	return j.auditInPlace()
}

// apply carries out a change during a run, and says what it did to an object that was there.
func (j *Job) apply(deployment *deploy.Deployment, change *deploy.Change) error {
	if err := deployment.Apply(j.DeployConn(), change); err != nil {
		return err
	}
	for _, stage := range change.Stages {
		if summary, _, _ := strings.Cut(stage.String(), "\n"); stage.Action != deploy.Create && !change.Record.Renewed {
			j.log(event.Info, "%s: %s", change.Name, summary)
		}
	}
	return nil
}

// Relocate moves the object of a SQL model, a seed or a snapshot to the node's name, if it has another.
func (j *Job) Relocate(deployment *deploy.Deployment) error {
	change, err := deployment.Model(j.DeployConn(), j.node, j.contractConstraints)
	if err != nil || len(change.Stages) == 0 {
		return err
	}
	if err := j.apply(deployment, change); err != nil {
		return err
	}
	return j.furnishNew(change)
}

// Deploy carries out a planned change, and gives a new object its indexes and grants.
func (j *Job) Deploy(deployment *deploy.Deployment, change *deploy.Change) error {
	if j.node == nil || len(change.Stages) == 0 {
		return deployment.Apply(j.DeployConn(), change)
	}
	return j.withOwnSettings(func() error {
		if err := deployment.Apply(j.DeployConn(), change); err != nil {
			return err
		}
		return j.furnishNew(change)
	})
}
