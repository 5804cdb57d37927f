package materialize

import (
	"errors"
	"fmt"
	"strings"

	"purlin/compiler/dialect"
)

// exchange gives a new relation the name of one that exists, where each DDL statement commits itself.
// Whatever is left over is among the helpers.
func (j *Job) exchange(t *target, aside dialect.Relation) error {
	if t.isA(aside.Kind) {
		swap, err := j.text("dbt.get_swap_sql", t.Relation, aside)
		if err != nil {
			return err
		}
		if strings.TrimSpace(swap) != "" {
			_, err = j.Exec(swap)
			return err
		}
	}
	var err error
	// The name is free between the two renames, so an interrupt must wait.
	j.CleanUp(func() { err = j.renameOver(*t.existing, aside) })
	return err
}

func (j *Job) renameOver(old, aside dialect.Relation) error {
	// The backup may be the only copy, even after a rename that seemed to fail, until the new relation has the name.
	backup := j.helper(old, predecessor)
	j.keep(backup)
	err := inOrder(func() error { return j.rename(old, backup) }, func() error { return j.rename(aside, old) })
	if err == nil {
		j.keep(aside)
		j.helpers = append(j.helpers, backup)
	} else if stranded := j.rename(backup, old); stranded != nil {
		return errors.Join(err, fmt.Errorf("what was %s may now be named %s: %w", j.dialect.Render(old), j.dialect.Render(backup), stranded))
	}
	return err
}

// rename calls no macro, since templates stop at an interrupt.
func (j *Job) rename(from, to dialect.Relation) error {
	_, err := j.Exec(fmt.Sprintf("alter %s if exists %s rename to %s", from.Kind.Keyword(), j.dialect.Render(from), j.dialect.Render(to)))
	return err
}

// auditTrial audits a view, or a dynamic table with copy_grants, under a helper's name,
// so that it can then be replaced in place and keep its grants.
func (j *Job) auditTrial(t *target, query string) error {
	keepsGrants := t.Kind == dialect.DynamicTable && t.isA(t.Kind) && j.node.Config.Bool("copy_grants")
	if j.audit == nil || j.dialect.TransactionalDDL || t.Kind != dialect.View && !keepsGrants {
		return nil
	}
	trial, err := j.aside(t.Relation, scratch)
	if err != nil {
		return err
	}
	create, err := j.createSQL(trial, query)
	if err == nil {
		_, err = j.Exec(j.headerOnce(create))
	}
	if err != nil {
		return err
	}
	return j.runAudit(trial)
}
