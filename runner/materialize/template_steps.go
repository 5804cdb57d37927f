package materialize

import (
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Builtin gives templates the steps that are written in Go, under the names that dbt has for them.
func (j *Job) Builtin(name string) (py.Value, bool) {
	step := j.utilityStep(name)
	if step == nil && j.node != nil {
		step = j.nodeStep(name)
	}
	return step, step != nil
}

// nodeStep returns a step that works on the job's node, or nil.
func (j *Job) nodeStep(name string) py.Func {
	switch name {
	case "write":
		return j.writePayload
	case "assert_columns_equivalent":
		return j.assertContract
	case "process_schema_changes":
		return j.processSchemaChanges
	case "check_for_schema_changes":
		return j.checkForSchemaChanges
	case "load_agate_table":
		return j.seedTable
	case "create_seed_table":
		return j.createSeedTable
	case "load_seed_rows":
		return j.loadSeedRows
	case "get_fixture_sql":
		return j.fixtureSQL
	case "get_expected_sql":
		return j.expectedSQL
	case "format_row":
		return j.formatRow
	}
	build, found := j.namedMaterialization(name)
	if !found {
		return nil
	}
	return func(py.Args) (py.Value, error) {
		if err := build(j); err != nil {
			return nil, err
		}
		return py.DictOf("relations", j.built()), nil
	}
}

func (j *Job) writePayload(args py.Args) (py.Value, error) {
	var sql string
	if err := args.Unpack("write", "payload", &sql); err != nil {
		return nil, err
	}
	return "", j.keepSQL(sql)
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
