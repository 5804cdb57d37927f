package materialize

import (
	"maps"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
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
	returned, err := materialization.Call(py.Args{})
	if err != nil {
		return err
	}
	made, _ := returned.(*py.Dict)
	for _, item := range made.List("relations") {
		if relation, ok := dbt.AsRelation(item); ok {
			j.Added(relation)
		}
	}
	return j.Commit()
}

// Builtin gives templates the steps that are written in Go, under the names that dbt has for them.
func (j *Job) Builtin(name string) (py.Value, bool) {
	if step := j.utilityStep(name); step != nil {
		return step, true
	}
	if j.node == nil {
		return nil, false
	}
	if build, found := j.namedMaterialization(name); found {
		return py.Func(func(py.Args) (py.Value, error) {
			if err := build(j); err != nil {
				return nil, err
			}
			return py.DictOf("relations", j.built()), nil
		}), true
	}
	var step py.Func
	switch name {
	case "write":
		step = func(args py.Args) (py.Value, error) {
			var sql string
			if err := args.Unpack(name, "payload", &sql); err != nil {
				return nil, err
			}
			return "", j.keepSQL(sql)
		}
	case "assert_columns_equivalent":
		step = j.assertContract
	case "process_schema_changes":
		step = j.processSchemaChanges
	case "check_for_schema_changes":
		step = j.checkForSchemaChanges
	case "load_agate_table":
		step = j.seedTable
	case "create_seed_table":
		step = j.createSeedTable
	case "load_seed_rows":
		step = j.loadSeedRows
	case "get_fixture_sql":
		step = j.fixtureSQL
	case "get_expected_sql":
		step = j.expectedSQL
	case "format_row":
		step = j.formatRow
	}
	return step, step != nil
}

// namedMaterialization reads a name such as materialization_table_default.
func (j *Job) namedMaterialization(name string) (func(*Job) error, bool) {
	rest, ok := strings.CutPrefix(name, "materialization_")
	if !ok {
		return nil, false
	}
	switch rest {
	case "clone_default":
		return (*Job).clone, true
	case "unit_default":
		return (*Job).unit, true
	}
	if kind, ok := strings.CutSuffix(rest, "_"+j.dialect.Name); ok {
		build, found := materializations()[kind]
		return func(j *Job) error { return j.withQueryTag(build) }, found
	}
	kind, ok := strings.CutSuffix(rest, "_default")
	build, found := materializations()[kind]
	return build, ok && found
}

// built lists the node's relation, if it has one by now.
func (j *Job) built() *py.List {
	if j.node.Kind != manifest.Test && j.node.Kind != manifest.UnitTest {
		if relation, found, err := j.Relation(j.node.Relation); err == nil && found {
			return py.NewList(j.value(j.node.Relation.WithKind(relation.Kind)))
		}
	}
	return py.NewList()
}
