package materialize

import (
	"maps"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// materializations are the built-in ways to build a node.
func materializations() map[string]func(*Job) error {
	return map[string]func(*Job) error{
		"view":          (*Job).view,
		"table":         (*Job).table,
		"incremental":   (*Job).incremental,
		"seed":          (*Job).seed,
		"snapshot":      (*Job).snapshot,
		"test":          (*Job).test,
		"dynamic_table": (*Job).dynamicTable,
	}
}

// Materialize builds the compiled node with the materialization that its config names.
func (j *Job) Materialize() error {
	name := j.node.Config.Materialized()
	if _, own, found := j.Templates().Materialization(name); found {
		return j.onOwnWarehouse(func() error { return j.customWithQueryTag(own) })
	}
	if build, found := materializations()[name]; found {
		return j.onOwnWarehouse(func() error { return j.withQueryTag(build) })
	}
	return diag.Errorf(j.node.At, "there is no materialization '%s' for %s", name, j.dialect.Name).
		WithHint("use view, table, incremental or ephemeral, or define it in a macro file").
		Suggest(name, maps.Keys(materializations()))
}

// ownOr runs the project's materialization of a name, if it has one, and else a built-in one.
func (j *Job) ownOr(name string, builtin func(*Job) error) error {
	if _, own, found := j.Templates().Materialization(name); found {
		return j.customWithQueryTag(own)
	}
	return builtin(j)
}

// custom runs a materialization that is written in Jinja.
func (j *Job) custom(materialization py.Callable) error {
	if err := j.checkAuditable(); err != nil {
		return err
	}
	var returned py.Value
	err := j.withheld(func() (err error) {
		returned, err = materialization.Call(py.Args{})
		return err
	})
	if err != nil {
		return err
	}
	made, _ := returned.(*py.Dict)
	for _, item := range made.List("relations") {
		if relation, ok := dbt.AsRelation(item); ok {
			j.Added(relation)
		}
	}
	return inOrder(j.auditInPlace, j.Commit)
}
