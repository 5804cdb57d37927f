package materialize

import (
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// Audit runs tests on rows that only this job sees yet. If it fails, they are never published.
// judge compiles one test and says what it finds.
type Audit func(judge func(test *manifest.Node) (Verdict, error)) error

// AuditWith has the job's rows audited before they are published.
func (j *Job) AuditWith(audit Audit) { j.audit = audit }

// withheld runs steps that write the node's rows. If an audit is due, they cannot commit them.
func (j *Job) withheld(steps func() error) error {
	if j.audit == nil {
		return steps()
	}
	return j.KeepOpen(steps)
}

// Atomically runs DML all or nothing. Where no transaction spans the whole job, the audit is part of this one.
func (j *Job) Atomically(steps func() error) error {
	return j.Session.Atomically(func() error {
		if j.dialect.TransactionalDDL {
			return steps()
		}
		return inOrder(func() error { return j.withheld(steps) }, j.auditInPlace, j.noteUncommitted)
	})
}

// auditInPlace audits the rows that the open transaction has under the node's own name.
func (j *Job) auditInPlace() error { return j.runAudit(j.node.Relation) }

// auditUnpublished audits rows at the last moment at which a warehouse whose DDL commits itself can hold them back.
func (j *Job) auditUnpublished(rows dialect.Relation) error {
	if j.dialect.TransactionalDDL {
		return nil
	}
	return j.runAudit(rows)
}

func (j *Job) runAudit(rows dialect.Relation) error {
	audit := j.audit
	if audit == nil {
		return nil
	}
	j.audit = nil
	options := dbt.RunOptions{ThreadID: j.options.ThreadID}
	if j.dialect.Key(rows) != j.dialect.Key(j.node.Relation) {
		options.Replace = func(input *manifest.Node) (dialect.Relation, error) {
			if input == j.node {
				return rows, nil
			}
			return dialect.Relation{}, nil
		}
	}
	return audit(func(test *manifest.Node) (Verdict, error) {
		job := j.run.Job(j.ctx, j.Session, test, options)
		// Storing failures is DDL, which would publish the rows on some warehouses and be undone with them on others.
		count := func() error { return job.countFailures(false) }
		if err := j.KeepOpen(func() error { return inOrder(job.Compile, count) }); err != nil {
			return Verdict{}, err
		}
		return job.Verdict()
	})
}

// checkAuditable refuses an audit that could not hold back what a Jinja materialization does.
func (j *Job) checkAuditable() error {
	if j.audit == nil {
		return nil
	}
	if name := j.node.Config.Materialized(); !j.dialect.TransactionalDDL || name == "external" {
		return diag.Errorf(j.node.At, "%s cannot be audited, since the materialization '%s' publishes its rows by itself", j.node.Name, name).
			WithHint("set audit: false for it")
	}
	return j.Begin()
}
