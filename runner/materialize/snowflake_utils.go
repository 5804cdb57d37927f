package materialize

import (
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/deploy"
	"purlin/runner/tags"
)

// utilityStep returns a step that the macros of snowflake_utils leave to Go, or nil. These need no node.
func (j *Job) utilityStep(name string) py.Func {
	switch name {
	case "choose_warehouse":
		return j.chooseWarehouse
	case "apply_meta_tags":
		return j.applyMetaTags
	case "apply_default_tag":
		return j.applyDefaultTag
	case "stored_name":
		return func(args py.Args) (py.Value, error) {
			var given string
			err := args.Unpack(name, "name", &given)
			return j.dialect.StoredArgument(given), err
		}
	case "remove_database_file":
		return func(args py.Args) (py.Value, error) {
			var path string
			if err := args.Unpack(name, "path", &path); err != nil {
				return nil, err
			}
			return "", j.RemoveDatabaseFile(path)
		}
	case "forget_loads":
		return j.forgetLoads
	case "leave_schema":
		return func(py.Args) (py.Value, error) {
			j.strayed = true
			return "", nil
		}
	}
	return nil
}

// forgetLoads keeps the ledger's notes on the tables of a schema or database from being taken for those of a clone in its place.
func (j *Job) forgetLoads(args py.Args) (py.Value, error) {
	within := dialect.Relation{Quoted: dialect.AllParts}
	if err := args.Unpack("forget_loads", "database", &within.Database, "schema?", &within.Schema); err != nil {
		return nil, err
	}
	deployment, err := deploy.New(j.run.Project, nil, nil)
	if err != nil {
		return nil, err
	}
	if err := deployment.Ledger.Open(j.Session); err != nil {
		return nil, err
	}
	return "", deployment.Ledger.ForgetLoads(j.Session, within)
}

// applyMetaTags is apply_meta_as_tags for the node of one id.
func (j *Job) applyMetaTags(args py.Args) (py.Value, error) {
	var id string
	if err := args.Unpack("apply_meta_tags", "unique_id", &id); err != nil {
		return nil, err
	}
	node := j.run.Project.Manifest.Nodes[id]
	if _, settled := j.run.tags.settled.Load(id); settled || node == nil || !node.HasObject() || !tags.InMeta(node) {
		return "", nil
	}
	relation, exists, err := j.Relation(node.Relation)
	if err != nil || !exists {
		return "", err
	}
	set := tags.NewSet(j.dialect)
	if err := j.addMetaTags(set, node); err != nil {
		return nil, err
	}
	if err := j.defineTags(relation, set.Tags()...); err != nil {
		return nil, err
	}
	if _, err = j.mendTags(relation, set); err == nil && !j.run.tagsFromMeta() {
		j.warnOfUnmatched(node, set)
	}
	return "", err
}

// applyDefaultTag is apply_cached_tag. The value from before the run has been carried over by now, if there was one.
func (j *Job) applyDefaultTag(args py.Args) (py.Value, error) {
	var given, value py.Value
	var name string
	if err := args.Unpack("apply_cached_tag", "this", &given, "tag_name", &name, "default_value", &value); err != nil {
		return nil, err
	}
	relation, err := j.existing(given)
	if err != nil {
		return nil, err
	}
	home := j.tagHome(relation)
	assignment, problem := tags.Assign(j.dialect, home, name, value)
	if problem != nil {
		return nil, problem
	}
	if err := j.defineTags(relation, assignment.Tag); err != nil {
		return nil, err
	}
	held, err := j.heldTags(relation, home)
	if err != nil || slices.ContainsFunc(held, func(a tags.Assignment) bool {
		return a.Column == "" && j.dialect.Key(a.Tag) == j.dialect.Key(assignment.Tag)
	}) {
		return "", err
	}
	return "", j.setTags(relation, []tags.Assignment{assignment}, nil)
}

// existing returns the relation that a template names, with its kind.
func (j *Job) existing(given py.Value) (dialect.Relation, error) {
	named, ok := dbt.AsRelation(given)
	if !ok {
		return named, diag.Problemf("%s is not a relation", py.Repr(given)).WithHint("pass this, or what ref() gives")
	}
	if found, exists, err := j.Relation(named); exists || err != nil {
		return found, err
	}
	// A materialization that is written in Jinja tells the cache of its relation only after its hooks.
	columns, err := j.Columns(named)
	if err == nil && len(columns) == 0 {
		err = diag.Problemf("there is no relation %s to tag", j.dialect.Render(named)).WithHint("call apply_cached_tag in a post-hook")
	}
	return named.WithKind(dialect.Table), err
}
