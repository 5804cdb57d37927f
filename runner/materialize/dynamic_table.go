package materialize

import (
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/event"
)

func (j *Job) dynamicTable() error {
	if !j.has("get_dynamic_table_changes") {
		return diag.Errorf(j.node.At, "%s has no dynamic tables", j.dialect.Name).
			WithHint("choose by the target: materialized = 'dynamic_table' if target.type == 'snowflake' else 'table'")
	}
	return j.build(dialect.DynamicTable, func(t *target) error {
		afresh, err := j.holds("should_full_refresh")
		if err != nil {
			return err
		}
		if afresh || !t.isA(dialect.DynamicTable) {
			err = j.replace(t, j.sql())
		} else {
			err = j.reconfigure(t)
		}
		if err != nil {
			return err
		}
		return j.exec("dbt.get_refresh_dynamic_table_sql", t.Relation)
	})
}

// reconfigure brings a dynamic table in line with its config, as far as on_configuration_change allows.
func (j *Job) reconfigure(t *target) error {
	found, err := j.call("dbt.get_dynamic_table_changes", t.Relation, j.sql())
	if err != nil {
		return err
	}
	changes, _ := found.(*py.Dict)
	var names, statements []string
	for name, statement := range changes.Pairs() {
		names = append(names, py.Str(name))
		if statement != nil {
			statements = append(statements, py.Str(statement))
		}
	}
	changed := strings.Join(names, ", ")
	switch policy := j.node.Config.Text("on_configuration_change"); {
	case len(names) == 0:
	case policy == "fail":
		return diag.Errorf(j.node.At, "the config of %s has changed (%s), and on_configuration_change is 'fail'", j.node.Name, changed).
			WithHint("run with --full-refresh, or set on_configuration_change to apply")
	case policy == "continue":
		j.log(event.Warn, "The config of %s has changed (%s), and is not applied since on_configuration_change is 'continue'", j.node.Name, changed)
	case len(statements) < len(names):
		return j.replace(t, j.sql())
	default:
		return j.main(strings.Join(statements, ";\n"), false)
	}
	j.Templates().Store("main", &dbt.Response{Message: "skip " + j.dialect.Render(t.Relation), Code: "skip"}, nil)
	return nil
}
