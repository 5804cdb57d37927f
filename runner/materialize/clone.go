package materialize

import (
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/runner/event"
)

// cloning is what the clone command asks of a job.
type cloning struct {
	original dialect.Relation
	afresh   bool
}

// Clone makes another target's relation readable under the node's name: a clone where the warehouse has them, else a view.
func (j *Job) Clone(original dialect.Relation, afresh bool) error {
	j.cloning = &cloning{original, afresh}
	j.useSQL(j.selectAll(original))
	return j.ownOr("clone", (*Job).clone)
}

func (j *Job) clone() error {
	if j.cloning == nil {
		return diag.Errorf(j.node.At, "the clone materialization is only for the clone command")
	}
	t, err := j.target(dialect.Table)
	if err != nil {
		return err
	}
	if j.dialect.Key(j.cloning.original) == j.dialect.Key(t.Relation) || t.existing != nil && !j.cloning.afresh {
		j.log(event.Info, "%s exists, and is left as it is", j.dialect.Render(t.Relation))
		return nil
	}
	source, _, err := j.Relation(j.cloning.original)
	if err != nil {
		return err
	}
	clones, err := j.holds("can_clone_table")
	if err != nil {
		return err
	}
	if !clones || source.Kind != dialect.Table {
		return j.ownOr("view", (*Job).view)
	}
	fill := func(aside dialect.Relation) error {
		create, err := j.text("create_or_replace_clone", aside, source)
		if err != nil {
			return err
		}
		return j.main(create, false)
	}
	return inOrder(j.beginDDL, func() error { return j.replaceAside(t, fill) }, func() error { return j.furnish(t) })
}
