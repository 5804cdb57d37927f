package materialize

import (
	"errors"
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
	"purlin/runner/event"
)

// The values of on_schema_change.
const (
	ignoreChanges = "ignore"
	refuseChanges = "fail"
	appendColumns = "append_new_columns"
	syncColumns   = "sync_all_columns"
)

// comparison is the columns of a table beside those of the rows that are to go into it.
type comparison struct {
	columns.Diff
	stored, incoming []dialect.Column
}

// fit is a comparison from before the table was changed to suit, and the columns that are now to be filled.
type fit struct {
	comparison
	filled []dialect.Column
}

func (j *Job) compareColumns(table, staged dialect.Relation) (c comparison, err error) {
	if c.stored, err = j.Columns(table); err != nil {
		return c, err
	}
	c.incoming, err = j.Columns(staged)
	c.Diff = columns.Compare(j.dialect, c.stored, c.incoming)
	return c, err
}

// withoutTextLengths leaves out changes of nothing but a text's length, which dbt does not count as changes.
func (j *Job) withoutTextLengths(diff columns.Diff) columns.Diff {
	diff.Retyped = slices.DeleteFunc(slices.Clone(diff.Retyped), func(c columns.Change) bool {
		return j.dialect.ParseType(c.Was.Type).Class == dialect.Text && j.dialect.ParseType(c.Is.Type).Class == dialect.Text
	})
	return diff
}

// fitColumns changes a table as policy allows so that it takes the staged rows unchanged.
func (j *Job) fitColumns(table, staged dialect.Relation, policy string) (fit, error) {
	c, err := j.compareColumns(table, staged)
	if err != nil {
		return fit{}, err
	}
	changes := j.withoutTextLengths(c.Diff)
	if policy == refuseChanges && !changes.IsEmpty() {
		return fit{}, diag.Errorf(j.node.At, "the columns of %s have changed, and on_schema_change is 'fail':\n%s", j.node.Name, changes).
			WithHint("run with --full-refresh, alter the table by hand, or set on_schema_change to append_new_columns or sync_all_columns")
	}
	var dropped []dialect.Column
	for _, change := range c.Retyped {
		if policy == syncColumns && slices.Contains(changes.Retyped, change) {
			err = j.retype(table, staged, change)
		} else {
			err = j.widen(table, staged, change)
		}
		if err != nil {
			return fit{}, err
		}
	}
	switch policy {
	case syncColumns:
		dropped = c.Removed
	case appendColumns:
	case "", ignoreChanges, refuseChanges:
		return fit{c, c.stored}, nil
	default:
		j.log(event.Warn, "on_schema_change '%s' of %s is taken for ignore: the others are fail, append_new_columns and sync_all_columns", policy, j.node.Name)
		return fit{c, c.stored}, nil
	}
	if len(c.Added)+len(dropped) > 0 {
		err = j.do("alter_relation_add_remove_columns", table, c.Added, dropped)
	}
	return fit{c, c.incoming}, err
}

// relationArguments reads the source_relation and target_relation of dbt's schema macros.
func relationArguments(function string, args py.Args, first ...any) (staged, table dialect.Relation, err error) {
	var source, target py.Value
	if err = args.Unpack(function, append(first, "source_relation", &source, "target_relation", &target)...); err != nil {
		return staged, table, err
	}
	staged, isRelation := dbt.AsRelation(source)
	table, isAlsoRelation := dbt.AsRelation(target)
	if !isRelation || !isAlsoRelation {
		err = errors.New(function + "() takes two relations")
	}
	return staged, table, err
}

// processSchemaChanges is fitColumns for a project's own materializations.
func (j *Job) processSchemaChanges(args py.Args) (py.Value, error) {
	var policy string
	staged, table, err := relationArguments("process_schema_changes", args, "on_schema_change", &policy)
	if err != nil {
		return nil, err
	}
	fitted, err := j.fitColumns(table, staged, policy)
	return j.value(fitted.filled), err
}

func (j *Job) checkForSchemaChanges(args py.Args) (py.Value, error) {
	staged, table, err := relationArguments("check_for_schema_changes", args)
	if err != nil {
		return nil, err
	}
	c, err := j.compareColumns(table, staged)
	changes, newTypes := j.withoutTextLengths(c.Diff), py.NewList()
	for _, change := range changes.Retyped {
		newTypes.Items = append(newTypes.Items, py.DictOf("column_name", change.Was.Name, "new_type", change.Is.Type))
	}
	return py.DictOf(
		"schema_changed", !changes.IsEmpty(), "new_target_types", newTypes,
		"source_not_in_target", j.value(c.Added), "target_not_in_source", j.value(c.Removed),
		"source_columns", j.value(c.incoming), "target_columns", j.value(c.stored),
	), err
}
