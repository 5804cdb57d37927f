package materialize

import (
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// target is the node's relation as a materialization finds it.
type target struct {
	dialect.Relation
	// existing is what has the name now, or nil.
	existing *dialect.Relation
	// replaced is set once a new relation has taken the name.
	replaced bool
}

func (j *Job) target(kind dialect.Kind) (*target, error) {
	t := &target{Relation: j.node.Relation.WithKind(kind)}
	existing, found, err := j.Relation(t.Relation)
	if found {
		existing = t.WithKind(existing.Kind)
		t.existing = &existing
	}
	return t, err
}

func (t *target) isA(kind dialect.Kind) bool { return t.existing != nil && t.existing.Kind == kind }

// build runs load between the node's hooks. Where DDL is transactional, all of it happens or none.
func (j *Job) build(kind dialect.Kind, load func(*target) error) error {
	t, err := j.target(kind)
	if err != nil {
		return err
	}
	switch done, err := j.startAppend(t); {
	case err != nil:
		return err
	case done:
		return j.finishAppend(t)
	}
	return inOrder(
		func() error { return j.hooks("pre", false) },
		j.beginDDL,
		func() error { return j.hooks("pre", true) },
		j.beginDDL, // A hook may have ended the transaction.
		func() error { return j.load(t, load) },
		func() error { return j.furnish(t) },
		func() error { return j.hooks("post", true) },
		j.noteHooksDone,
		j.Commit,
		func() error { return j.hooks("post", false) },
	)
}

// load writes the rows. Whatever then commits them, which may be a hook, has them audited and noted.
func (j *Job) load(t *target, write func(*target) error) error {
	if !j.dialect.TransactionalDDL {
		return inOrder(func() error { return write(t) }, func() error { return j.Stake(j.noteCommitted) })
	}
	if err := j.withheld(func() error { return write(t) }); err != nil {
		return err
	}
	j.BeforeCommit(func() error { return inOrder(j.auditInPlace, j.noteUncommitted) })
	return j.Stake(j.noteCommitted)
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) beginDDL() error {
	if j.dialect.TransactionalDDL {
		return j.Begin()
	}
	return nil
}

func (j *Job) hooks(when string, inTransaction bool) error {
	hooks := j.variable(when + "_hooks")
	if !py.Truth(hooks) {
		return nil
	}
	return j.do("run_hooks", hooks, inTransaction)
}

// furnish gives the relation its indexes, grants and comments.
func (j *Job) furnish(t *target) error {
	config := j.node.Config
	if t.replaced && config.Bool("indexes") {
		if err := j.do("create_indexes", t.Relation); err != nil {
			return err
		}
	}
	if config.Bool("grants") {
		revoke, err := j.holds("should_revoke", t.existing != nil, t.replaced)
		if err == nil {
			err = j.do("apply_grants", t.Relation, py.DeepCopy(config.Value("grants")), revoke)
		}
		if err != nil {
			return err
		}
	}
	if config.Bool("persist_docs") {
		return j.do("persist_docs", t.Relation, j.variable("model"))
	}
	return nil
}

// EnsureSchema makes a schema unless it is there, so that using one needs no privilege to make it.
func (j *Job) EnsureSchema(schema dialect.Relation) error {
	if _, exists, err := j.Relation(schema); exists || err != nil {
		return err
	}
	if err := j.do("create_schema", schema); err != nil {
		return err
	}
	j.Added(schema)
	j.strayed = !j.dialect.TransactionalDDL
	return nil
}
