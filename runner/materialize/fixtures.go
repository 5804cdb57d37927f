package materialize

import (
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// stageInputs makes a temporary table of each fixture, so that macros that look at an input's columns work.
func (j *Job) stageInputs(given []manifest.Fixture) (map[string]dialect.Relation, error) {
	inputs := map[string]dialect.Relation{}
	for _, fixture := range given {
		if fixture.InputID == "" {
			return nil, diag.Errorf(fixture.At, "the input %s is not in the project, or is disabled", fixture.Input).WithHint("correct or remove it")
		}
		query, err := j.inputSQL(fixture)
		if err != nil {
			return nil, err
		}
		if inputs[fixture.InputID], err = j.stage(query); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// inputSQL returns a query of a fixture's rows, in the columns of the relation that it stands for.
func (j *Job) inputSQL(fixture manifest.Fixture) (string, error) {
	if fixture.SQL != "" {
		query, err := j.Templates().Render(jinja.Source{File: fixture.At.File, Line: fixture.At.Line, Text: fixture.SQL})
		return j.dialect.TrimEnd(query), err
	}
	input := j.run.Project.Manifest.Nodes[fixture.InputID]
	columns, err := j.ColumnsOf(input)
	if err == nil && len(columns) == 0 {
		err = diag.Errorf(fixture.At, "the columns of %s are not known, since it is not in the warehouse", fixture.Input).
			WithHint("build it first (`run --empty --select %s` is enough), or give its rows with `format: sql`", input.Name)
	}
	if err == nil {
		_, err = mentioned(fixture, columns)
	}
	if err != nil {
		return "", err
	}
	// As under dbt, a project's get_fixture_sql has the input as `this`, and may look its columns up.
	j.inputColumns = columns
	query, err := j.run.Project.Env.Run(j.ctx, input, j, j.options).Call("get_fixture_sql", py.Positional(fixtureRows(fixture), nil))
	return py.Str(query), err
}

func fixtureRows(fixture manifest.Fixture) py.Value { return py.DeepCopy(py.ListOf(fixture.Rows)) }

// fixtureSQL is get_fixture_sql. Without types, it takes the columns of the input that is being staged.
func (j *Job) fixtureSQL(args py.Args) (py.Value, error) {
	var rows []py.Value
	var given py.Value
	if err := args.Unpack("get_fixture_sql", "rows", &rows, "column_name_to_data_types", &given); err != nil {
		return nil, err
	}
	if types, _ := given.(*py.Dict); types.Len() > 0 {
		return j.rowsSQL(rows, typedColumns(types))
	}
	return j.rowsSQL(rows, j.inputColumns)
}

// expectedSQL is get_expected_sql, which has only the columns that the rows name.
func (j *Job) expectedSQL(args py.Args) (py.Value, error) {
	var rows []py.Value
	var types, quoted *py.Dict
	if err := args.Unpack("get_expected_sql", "rows", &rows, "column_name_to_data_types", &types, "column_name_to_quoted?", &quoted); err != nil {
		return nil, err
	}
	fixture := manifest.Fixture{At: j.node.At}
	for _, row := range rows {
		values, _ := row.(*py.Dict)
		fixture.Rows = append(fixture.Rows, values)
	}
	columns := typedColumns(types)
	if len(rows) > 0 {
		var err error
		if columns, err = mentioned(fixture, columns); err != nil {
			return nil, err
		}
	}
	for i, column := range columns {
		if name := quoted.Text(column.Name); name != "" {
			columns[i].Name = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, `"`), `"`), `""`, `"`)
		}
	}
	return j.rowsSQL(rows, columns)
}

func typedColumns(types *py.Dict) (columns []dialect.Column) {
	for name, dataType := range types.Pairs() {
		columns = append(columns, dialect.Column{Name: py.Str(name), Type: py.Str(dataType)})
	}
	return columns
}

// columnTypes has the types by lower-case name, as the macros for fixtures take them.
func columnTypes(columns []dialect.Column) *py.Dict {
	types := py.NewDict()
	for _, column := range columns {
		types.Set(strings.ToLower(column.Name), column.Type)
	}
	return types
}

// rowsSQL returns a query of some rows. A column that a row leaves out is NULL.
func (j *Job) rowsSQL(rows []py.Value, columns []dialect.Column) (string, error) {
	end, types := "", columnTypes(columns)
	if len(rows) == 0 {
		rows, end = []py.Value{py.NewDict()}, " limit 0"
	}
	selects := make([]string, len(rows))
	for i, row := range rows {
		formatted, err := j.call("format_row", row, types)
		values, _ := formatted.(*py.Dict)
		cells := make([]string, len(columns))
		for k, column := range columns {
			cell, given := values.Get(strings.ToLower(column.Name))
			if !given && err == nil {
				cell, err = j.call("safe_cast", "NULL", column.Type)
			}
			cells[k] = py.Str(cell) + " as " + j.dialect.QuoteName(column.Name)
		}
		if err != nil {
			return "", err
		}
		selects[i] = "select " + strings.Join(cells, ", ")
	}
	return strings.Join(selects, "\nunion all\n") + end, nil
}

// formatRow is format_row: each value of a row as SQL of its column's type, by lower-case name.
func (j *Job) formatRow(args py.Args) (py.Value, error) {
	var row, types *py.Dict
	if err := args.Unpack("format_row", "row", &row, "column_name_to_data_types", &types); err != nil {
		return nil, err
	}
	formatted := py.NewDict()
	for key, value := range row.Pairs() {
		name := strings.ToLower(py.Str(key))
		cell, err := j.text("safe_cast", j.literal(value), types.Text(name))
		if err != nil {
			return nil, err
		}
		formatted.Set(name, cell)
	}
	return formatted, nil
}

func (j *Job) literal(value py.Value) string {
	switch value.(type) {
	case py.Date, py.DateTime:
		return j.dialect.QuoteText(py.Str(value))
	}
	return j.shown(value)
}

// mentioned returns the columns that a fixture's rows name, which must all be among columns.
func mentioned(fixture manifest.Fixture, columns []dialect.Column) ([]dialect.Column, error) {
	named := map[string]bool{}
	for _, column := range columns {
		named[strings.ToLower(column.Name)] = false
	}
	for _, row := range fixture.Rows {
		for key := range row.Pairs() {
			name := strings.ToLower(py.Str(key))
			if _, known := named[name]; !known {
				return nil, diag.Errorf(fixture.At, "the rows name a column '%s', which is not there", name).
					WithHint("the columns are %s", strings.Join(slices.Sorted(maps.Keys(named)), ", ")).Suggest(name, maps.Keys(named))
			}
			named[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(columns), func(c dialect.Column) bool { return !named[strings.ToLower(c.Name)] }), nil
}
