package materialize

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

func (j *Job) view() error {
	return j.build(dialect.View, func(t *target) error {
		for _, id := range j.node.Parents {
			if parent := j.run.Project.Manifest.Nodes[id]; parent.Kind == manifest.Source && j.dialect.Key(parent.Relation) == j.dialect.Key(t.Relation) && t.isA(dialect.Table) {
				return j.readsItself(t)
			}
		}
		if err := j.replace(t, j.sql()); err != nil || !j.dialect.TransactionalDDL || !t.isA(dialect.Table) {
			return err
		}
		// The query was bound while the table was still there.
		if _, err := j.Describe(j.selectAll(t.Relation)); err != nil {
			return j.readsItself(t)
		}
		return nil
	})
}

func (j *Job) readsItself(t *target) error {
	return diag.Errorf(j.node.At, "the view %s would replace the table %s, which it reads, so the table was kept", j.node.Name, j.dialect.Render(t.Relation)).
		WithHint("give the model another name, alias or schema")
}

func (j *Job) table() error {
	return j.build(dialect.Table, func(t *target) error { return j.replace(t, j.sql()) })
}

// replace makes the target the table or view of a query. If that fails, what had the name is left whole.
func (j *Job) replace(t *target, query string) error {
	if err := j.auditTrial(t, query); err != nil {
		return err
	}
	if j.dialect.TransactionalDDL && t.existing != nil && t.Kind == dialect.Table && hasForeignKey(j.node) {
		return j.recreate(t, query)
	}
	create, err := j.createSQL(t.Relation, query)
	if err != nil {
		return err
	}
	if !j.isSafeInPlace(t, create) {
		return j.replaceAside(t, func(aside dialect.Relation) error {
			if create, err = j.createSQL(aside, query); err != nil {
				return err
			}
			return j.main(create, false)
		})
	}
	return j.createInPlace(t, create)
}

func hasForeignKey(node *manifest.Node) bool {
	constraints := slices.Clone(node.Constraints)
	for _, column := range node.Columns {
		constraints = append(constraints, column.Constraints...)
	}
	return slices.ContainsFunc(constraints, func(c manifest.Constraint) bool { return c.Type == "foreign_key" })
}

// recreate drops the target and makes it again, in the open transaction. Renaming a table with a foreign key
// would leave its old name in the table that the key points at, and DuckDB could then change neither.
func (j *Job) recreate(t *target, query string) error {
	rows, err := j.stage(query)
	if err != nil {
		return err
	}
	create, err := j.createSQL(t.Relation, j.selectAll(rows))
	if err != nil {
		return err
	}
	if err := j.do("drop_relation", *t.existing); err != nil {
		return err
	}
	return j.createInPlace(t, create)
}

func (j *Job) createInPlace(t *target, create string) error {
	if err := j.main(create, false); err != nil {
		return err
	}
	j.published(t)
	return nil
}

func (j *Job) createSQL(relation dialect.Relation, query string) (string, error) {
	if relation.Kind == dialect.View {
		return j.text("get_create_view_as_sql", relation, query)
	}
	return j.text("get_create_table_as_sql", false, relation, query)
}

// isSafeInPlace reports whether a script, which an override may have written, can run under the target's own name.
func (j *Job) isSafeInPlace(t *target, script string) bool {
	if t.existing == nil && j.dialect.TransactionalDDL {
		return true
	}
	if t.existing != nil && !t.isA(t.Kind) || j.audit != nil && !j.dialect.TransactionalDDL {
		return false
	}
	// What comes before the statement that names the target is the sql_header. What follows may only alter it.
	statements, name := j.dialect.Split(script), j.dialect.Render(t.Relation)
	first := slices.IndexFunc(statements, func(s dialect.Statement) bool { return strings.Contains(s.SQL, name) })
	if first < 0 || slices.ContainsFunc(statements[first+1:], func(s dialect.Statement) bool { return j.dialect.Keyword(s.SQL) != "alter" }) {
		return false
	}
	const replacing = "create or replace "
	create := statements[first].SQL
	return strings.EqualFold(create[:min(len(create), len(replacing))], replacing)
}

// replaceAside has fill build the new relation under a helper's name, and then gives it the target's.
func (j *Job) replaceAside(t *target, fill func(aside dialect.Relation) error) error {
	aside, err := j.aside(t.Relation, successor)
	if err != nil {
		return err
	}
	// The run that had the lease before may have changed what has the name.
	now, err := j.target(t.Kind)
	if err != nil {
		return err
	}
	t.existing = now.existing
	if err := fill(aside); err != nil {
		return err
	}
	if err := j.auditUnpublished(aside); err != nil {
		return err
	}
	if err := j.guard.ensure(aside); err != nil {
		return err
	}
	if err := j.swapIn(t, aside); err != nil {
		return err
	}
	j.published(t)
	return nil
}

func (j *Job) swapIn(t *target, aside dialect.Relation) error {
	if t.existing != nil && !j.dialect.TransactionalDDL {
		return j.exchange(t, aside)
	}
	if t.existing != nil {
		if err := j.do("drop_relation", *t.existing); err != nil {
			return err
		}
	}
	err := j.do("rename_relation", aside, t.Relation)
	if err == nil {
		j.keep(aside)
	}
	return err
}

func (j *Job) published(t *target) {
	t.replaced = true
	j.Added(t.Relation)
}
