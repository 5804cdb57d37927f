package materialize

import (
	"purlin/compiler/dialect"
	"purlin/runner/event"
	"purlin/runner/session"
	"purlin/runner/tags"
)

// tagGuard sees to it that a node's relation is never visible without its tags, whoever wrote the statements that make it.
// Where DDL is transactional, the tags are part of the transaction. Elsewhere they are part of the statement.
type tagGuard struct {
	*Job
	set *tags.Set
	// tagged has the relations that are known to have the tags, or to have had the node's name already.
	tagged map[dialect.Key]bool
}

// withTags runs steps that may create or alter the node's relation.
func (j *Job) withTags(steps func() error) error {
	g, err := j.newTagGuard()
	if err != nil {
		return err
	}
	if g == nil {
		return steps()
	}
	if j.dialect.TransactionalDDL {
		j.BeforeCommit(func() error { return g.mend(j.node.Relation) })
	} else if err := g.watch(); err != nil {
		return err
	}
	if err := steps(); err != nil {
		return err
	}
	if err := g.ensureOwn(); err != nil {
		return err
	}
	j.warnOfUnmatched(j.node, g.set)
	if len(j.node.Config.Hooks("post-hook")) == 0 && j.run.tagsFromMeta() {
		j.run.tags.settled.Store(j.node.ID, true)
	}
	return nil
}

// newTagGuard returns nil for a node that has no tags to keep.
func (j *Job) newTagGuard() (*tagGuard, error) {
	fromMeta, cached := tags.InMeta(j.node) && j.run.tagsFromMeta(), j.usesCachedTag()
	if !j.node.HasObject() || !fromMeta && !cached {
		return nil, nil
	}
	g := &tagGuard{Job: j, set: tags.NewSet(j.dialect), tagged: map[dialect.Key]bool{}}
	if fromMeta {
		if err := j.addMetaTags(g.set, j.node); err != nil {
			return nil, err
		}
	}
	if cached {
		if err := g.carryOver(); err != nil {
			return nil, err
		}
	}
	if len(g.set.Tags()) == 0 {
		return nil, nil
	}
	return g, j.defineTags(j.node.Relation, g.set.Tags()...)
}

func (j *Job) usesCachedTag() bool {
	for _, hook := range j.node.Config.Hooks("post-hook") {
		if j.run.Project.Env.MayCall("apply_cached_tag", j.node, hook.SQL) {
			return true
		}
	}
	return false
}

// carryOver has the relation keep the tags that apply_cached_tag may ask for, so that no failure can lose their values.
func (g *tagGuard) carryOver() error {
	home := g.tagHome(g.node.Relation)
	if err := g.defineTags(g.node.Relation, home); err != nil {
		return err
	}
	relation, exists, err := g.Relation(g.node.Relation)
	if err != nil || !exists {
		return err
	}
	held, err := g.heldTags(relation, home)
	for _, assignment := range held {
		if assignment.Column == "" {
			g.set.Add(assignment)
		}
	}
	return err
}

// watch starts to look at each statement. A table that may be given rows as it stands gets its tags first.
func (g *tagGuard) watch() error {
	g.guard = g
	g.Intercept(g.handle)
	relation, exists, err := g.Relation(g.node.Relation)
	if rebuilt := g.node.Declared == nil && g.node.Config.Materialized() == "table"; err != nil || !exists || rebuilt || relation.Kind == dialect.View {
		return err
	}
	return g.mend(relation)
}

func (g *tagGuard) mend(relation dialect.Relation) error {
	exists, err := g.mendTags(relation, g.set)
	g.tagged[g.dialect.Key(relation)] = exists && err == nil
	return err
}

// ensure tags a relation that is about to take the node's name. A job that has no guard has nothing to do.
func (g *tagGuard) ensure(relation dialect.Relation) error {
	if g == nil || g.tagged[g.dialect.Key(relation)] {
		return nil
	}
	return g.mend(relation)
}

// ensureOwn covers a relation that was left as it is, or that was made where no statement shows it, as in a procedure.
func (g *tagGuard) ensureOwn() error {
	relation, exists, err := g.Relation(g.node.Relation)
	if err != nil || !exists {
		return err
	}
	return g.ensure(relation)
}

func (g *tagGuard) isOwn(relation dialect.Relation) bool {
	return g.dialect.Key(relation) == g.dialect.Key(g.node.Relation)
}

func (g *tagGuard) handle(sql string, send session.Send) (*dialect.Result, error) {
	statement := tags.Read(g.dialect, sql, g.node.Relation)
	subject, partner := statement.Subject, statement.Partner
	var err error
	switch action := statement.Action; {
	case action == tags.Create && g.isOwn(subject):
		return g.create(statement, sql, send)
	case action == tags.AddColumns && g.isOwn(subject):
		return sendAll(statement.TaggedAdditions(g.set), send)
	case action == tags.Swap && g.isOwn(subject):
		err = g.ensure(partner)
	case (action == tags.Swap || action == tags.Rename) && g.isOwn(partner):
		err = g.ensure(subject)
	case action == tags.Rename && g.isOwn(subject):
		// Nothing may keep a backup from being given its name back.
		g.tagged[g.dialect.Key(partner)] = true
		return send(sql)
	case action == tags.RenameColumn && g.isOwn(subject):
		// A column keeps the tags that it has, and gets those of its new name.
		return g.sendAndMend(sql, send, subject)
	default:
		return send(sql)
	}
	if err != nil {
		return nil, err
	}
	return g.publish(sql, send)
}

func sendAll(statements []string, send session.Send) (result *dialect.Result, err error) {
	for _, statement := range statements {
		if result, err = send(statement); err != nil {
			break
		}
	}
	return result, err
}

func (g *tagGuard) sendAndMend(sql string, send session.Send, relation dialect.Relation) (*dialect.Result, error) {
	result, err := send(sql)
	if err != nil {
		return nil, err
	}
	return result, g.mend(relation)
}

// publish sends a statement after which the node's relation has its tags.
func (g *tagGuard) publish(sql string, send session.Send) (*dialect.Result, error) {
	result, err := send(sql)
	g.tagged[g.dialect.Key(g.node.Relation)] = err == nil
	return result, err
}

func (g *tagGuard) create(statement *tags.Statement, sql string, send session.Send) (*dialect.Result, error) {
	if clones := statement.Partner; g.tagged[g.dialect.Key(clones)] {
		if statement.CopiesTags {
			return g.sendAndMend(sql, send, statement.Subject)
		}
		return g.publish(sql, send)
	}
	listed, err := g.withColumnList(statement)
	if err != nil {
		return nil, err
	}
	if tagged, fits := listed.Tagged(g.set); fits && statement.CopiesTags {
		// A copied value wins over the statement's own.
		return g.sendAndMend(tagged, send, statement.Subject)
	} else if fits {
		return g.publish(tagged, send)
	}
	stored, err := g.Columns(statement.Subject)
	if err != nil {
		return nil, err
	}
	if len(stored) > 0 && !statement.Replaces {
		return send(sql)
	}
	aside, err := g.aside(statement.Subject, successor)
	if err != nil {
		return nil, err
	}
	result, err := g.sendAndMend(statement.Under(aside), send, aside)
	if err != nil {
		return nil, err
	}
	return result, g.takeName(statement, aside, len(stored) > 0)
}

// withColumnList gives a CREATE ... AS the list of columns that their tags must stand in.
func (g *tagGuard) withColumnList(statement *tags.Statement) (*tags.Statement, error) {
	query := statement.UnlistedQuery()
	if query == "" || !g.set.HasColumns() {
		return statement, nil
	}
	if statement.Subject.Kind == dialect.View {
		columns, err := g.Describe(query)
		return statement.WithColumns(columns), err
	}
	// Only a table shows the exact types: a query's description leaves out collations and what is inside a structure.
	probe := g.helper(statement.Subject.WithKind(dialect.Table), scratch)
	if _, err := g.Exec("create temporary table " + g.dialect.Render(probe) + " as select * from (" + query + "\n) limit 0"); err != nil {
		return nil, err
	}
	columns, err := g.Columns(probe)
	return statement.WithColumns(columns), err
}

// takeName does with a tagged helper what a CREATE would have done under the node's name.
func (g *tagGuard) takeName(statement *tags.Statement, aside dialect.Relation, replaces bool) error {
	name := statement.Subject
	switch {
	case !replaces:
		return g.rename(aside, name)
	case statement.CopiesGrants && name.Kind == dialect.Table:
		_, err := g.Exec(statement.AsCloneOf(aside))
		return err
	case statement.CopiesGrants:
		g.log(event.Warn, "%s has too many tags to be replaced in one statement, so it keeps only the grants of its config", g.node.Name)
	}
	return g.exchange(&target{Relation: name, existing: &name}, aside)
}
