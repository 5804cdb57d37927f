package materialize

import (
	"slices"
	"strings"
	"sync"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/tags"
)

// runTags is what the jobs of a run know about tags.
type runTags struct {
	// mu is held while tags are defined, so that two workers do not both create one.
	mu sync.Mutex
	// defined has the tags that exist, and with no identifier the schemas that were listed, by the database of what is tagged.
	defined map[definedTag]bool
	// settled has the ids of the nodes that apply_meta_as_tags has nothing left to do for.
	settled sync.Map

	asking   sync.Once
	fromMeta bool
}

type definedTag struct {
	taggedDatabase string
	tag            dialect.Key
}

// tagsFromMeta reports whether the project's on-run-end calls apply_meta_as_tags.
func (r *Run) tagsFromMeta() bool {
	r.tags.asking.Do(func() {
		r.tags.fromMeta = slices.ContainsFunc(r.Project.Manifest.OnRunEnd, func(hook *manifest.Node) bool {
			return r.Project.Env.WillCall("apply_meta_as_tags", hook, hook.RawCode)
		})
	})
	return r.tags.fromMeta
}

// addMetaTags adds the tags of a node's meta, which are defined in its schema unless variables name another.
func (j *Job) addMetaTags(set *tags.Set, node *manifest.Node) error {
	answer, err := j.call("dbt.common_tag_home")
	if err != nil {
		return err
	}
	common, _ := answer.(*py.Dict)
	home := j.tagHome(node.Relation)
	if name := common.Text("database"); name != "" {
		home.Database = j.dialect.StoredArgument(name)
	}
	if name := common.Text("schema"); name != "" {
		home.Schema = j.dialect.StoredArgument(name)
	}
	return set.AddMeta(node, home)
}

func (j *Job) tagHome(relation dialect.Relation) dialect.Relation {
	return j.dialect.AsStored(relation.InSchema())
}

// defineTags creates those of a relation's tags that do not exist. With no identifier, a tag stands for its schema alone.
func (j *Job) defineTags(relation dialect.Relation, wanted ...dialect.Relation) error {
	known := &j.run.tags
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.defined == nil {
		known.defined = map[definedTag]bool{}
	}
	key := func(tag dialect.Relation) definedTag {
		return definedTag{j.dialect.Key(relation).Database, j.dialect.Key(tag)}
	}
	for _, tag := range wanted {
		if home := tag.InSchema(); !known.defined[key(home)] {
			names, err := j.listTags(relation, home)
			if err != nil {
				return err
			}
			for _, name := range append(names, "") {
				known.defined[key(home.Named(py.Str(name)))] = true
			}
		}
		if !known.defined[key(tag)] {
			j.log(event.Info, "Creating missing tag %s.%s.%s", tag.Database, tag.Schema, tag.Identifier)
			if err := j.do("dbt.create_tag", j.dialect.Render(tag)); err != nil {
				return err
			}
			known.defined[key(tag)] = true
		}
	}
	return nil
}

// listTags returns the names of the tags in a schema, once there is a place to keep tags.
func (j *Job) listTags(relation, home dialect.Relation) ([]py.Value, error) {
	store, err := j.relationFrom("dbt.tag_store", relation, home)
	if err == nil {
		err = j.End(j.EnsureSchema(store))
	}
	if err != nil {
		return nil, err
	}
	names, err := j.call("dbt.list_tags", store)
	if err != nil {
		return nil, err
	}
	return py.Collect(names)
}

// heldTags reads the tags of one schema that are set on a relation itself and on its columns.
func (j *Job) heldTags(relation, home dialect.Relation) ([]tags.Assignment, error) {
	result, err := j.query("dbt.get_held_tags_sql", j.dialect.AsStored(relation), home)
	if err != nil {
		return nil, err
	}
	held := make([]tags.Assignment, len(result.Rows))
	for i, row := range result.Rows {
		held[i] = tags.Assignment{Column: py.Str(row[0]), Tag: home.Named(py.Str(row[1])), Value: py.Str(row[2])}
	}
	return held, nil
}

// mendTags sets the tags that a relation lacks, and reports whether the relation exists.
func (j *Job) mendTags(relation dialect.Relation, set *tags.Set) (bool, error) {
	columns, err := j.Columns(relation)
	if err != nil || len(columns) == 0 {
		return false, err
	}
	var held []tags.Assignment
	read := map[dialect.Relation]bool{}
	for _, tag := range set.Tags() {
		if home := tag.InSchema(); !read[home] {
			more, err := j.heldTags(relation, home)
			if err != nil {
				return true, err
			}
			held, read[home] = append(held, more...), true
		}
	}
	return true, j.setTags(relation, append(j.vanished(held, columns), set.Missing(columns, held)...), columns)
}

// vanished returns the tags that outlived their columns, as rows of a table can.
func (j *Job) vanished(held []tags.Assignment, columns []dialect.Column) []tags.Assignment {
	present := j.columnKeys(columns)
	return slices.DeleteFunc(slices.Clone(held), func(a tags.Assignment) bool { return present[j.dialect.NameKey(a.Column, true)] })
}

// columnKeys has the empty name, for the relation itself, besides those of its columns.
func (j *Job) columnKeys(columns []dialect.Column) map[string]bool {
	keys := map[string]bool{"": true}
	for _, column := range columns {
		keys[j.dialect.NameKey(column.Name, true)] = true
	}
	return keys
}

// setTags writes assignments, and forgets those that are for none of the columns.
func (j *Job) setTags(relation dialect.Relation, assignments []tags.Assignment, columns []dialect.Column) error {
	present := j.columnKeys(columns)
	for batch := range slices.Chunk(assignments, tags.MostInStatement) {
		list := py.NewList()
		for _, a := range batch {
			list.Items = append(list.Items, py.DictOf(
				"column", a.Column, "tag", j.dialect.Render(a.Tag), "name", a.Tag.Identifier, "value", a.Value,
				"exists", present[j.dialect.NameKey(a.Column, true)],
			))
		}
		if err := j.exec("dbt.get_set_tags_sql", j.dialect.AsStored(relation), list); err != nil {
			return err
		}
	}
	return nil
}

// warnOfUnmatched points out tags that protect nothing, since a mistyped column leaves the real one bare.
func (j *Job) warnOfUnmatched(node *manifest.Node, set *tags.Set) {
	if names := set.Unmatched(); len(names) > 0 {
		j.log(event.Warn, "%s has database_tags for columns that it does not have: %s", node.Name, strings.Join(names, ", "))
	}
}
