package materialize

import (
	"slices"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/lease"
)

// HoldWith has the leases that the job takes kept by holder, which outlasts it.
func (j *Job) HoldWith(holder *lease.Holder) { j.holder = holder }

// NeedsLease reports whether the node must have its relation to itself before it is compiled: other processes
// can write to the warehouse, and either the node writes in place or another run was seen at work on its relation.
func (j *Job) NeedsLease() (bool, error) {
	if shared, err := j.Shared(); shared == nil {
		return false, err
	}
	if j.writesInPlace() {
		return true, nil
	}
	seen, err := j.litter()
	return seen[j.stemName()] || seen[j.dialect.Key(lease.TableOf(j.dialect, j.node.Relation)).Identifier], err
}

// writesInPlace reports whether a build may change the rows of a table that stays.
func (j *Job) writesInPlace() bool {
	name := j.node.Config.Materialized()
	switch {
	case j.node.Kind == manifest.Test:
		return false
	case j.node.Declared != nil:
		return j.node.Declared.CreateAs != manifest.CreateView
	case j.node.Kind == manifest.Snapshot || name == "incremental":
		return true
	}
	_, _, own := j.Templates().Materialization(name)
	return own
}

// litter returns the names of the leases in the node's schema, and the stems of its helpers. It costs no statement of its own.
func (j *Job) litter() (map[string]bool, error) {
	schema := j.dialect.Key(j.node.Relation.InSchema())
	if known, ok := j.run.littered.Load(schema); ok {
		return known.(map[string]bool), nil
	}
	relations, err := j.Session.Relations(j.node.Relation)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, relation := range relations {
		if left, isHelper := j.asLeftover(relation); isHelper {
			names[left.stem] = true
		} else if lease.IsTable(relation) {
			names[j.dialect.Key(relation).Identifier] = true
		}
	}
	j.run.littered.Store(schema, names)
	return names, nil
}

// Relations keeps leases from templates, which may read or drop whatever they find in a schema.
func (j *Job) Relations(schema dialect.Relation) ([]dialect.Relation, error) {
	relations, err := j.Session.Relations(schema)
	return slices.DeleteFunc(relations, lease.IsTable), err
}

// RelationsNow does the same for a listing that is not cached.
func (j *Job) RelationsNow(schema dialect.Relation) ([]dialect.Relation, error) {
	relations, err := j.Session.RelationsNow(schema)
	return slices.DeleteFunc(relations, lease.IsTable), err
}

func (j *Job) stemName() string { return j.dialect.Key(stem(j.node.Relation)).Identifier }

// Hold waits for the lease of the node's relation. It then reads what the last holder left, and clears up after it.
func (j *Job) Hold() error {
	if j.holder == nil {
		return nil
	}
	if taken, err := j.holder.Take(j.Session, j.node.Relation); !taken {
		return err
	}
	prefix := stem(j.node.Relation)
	if letters := []rune(prefix.Identifier); len(letters) > longestStem {
		prefix.Identifier = string(letters[:longestStem])
	}
	listed, err := j.Relist(prefix, j.node.Relation)
	if err != nil {
		return err
	}
	var leftovers []leftover
	for _, relation := range listed {
		if left, isHelper := j.asLeftover(relation); isHelper && left.stem == j.stemName() && left.token != j.dialect.NameKey(j.run.Token, false) {
			leftovers = append(leftovers, left)
		}
	}
	return j.clear(leftovers)
}
