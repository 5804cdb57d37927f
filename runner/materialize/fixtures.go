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
	if err != nil {
		return "", err
	}
	return j.rowsSQL(fixture, columns)
}

// rowsSQL returns a query of a fixture's rows. A column that a row leaves out is NULL.
func (j *Job) rowsSQL(fixture manifest.Fixture, columns []dialect.Column) (string, error) {
	rows, end := fixture.Rows, ""
	if len(rows) == 0 {
		rows, end = []*py.Dict{nil}, " limit 0"
	}
	if _, err := mentioned(fixture, columns); err != nil {
		return "", err
	}
	selects := make([]string, len(rows))
	for i, row := range rows {
		values := map[string]py.Value{}
		for name, value := range row.Pairs() {
			values[strings.ToLower(py.Str(name))] = value
		}
		cells := make([]string, len(columns))
		for k, column := range columns {
			cell, err := j.text("safe_cast", j.literal(values[strings.ToLower(column.Name)]), column.Type)
			if err != nil {
				return "", err
			}
			cells[k] = cell + " as " + j.dialect.QuoteName(column.Name)
		}
		selects[i] = "select " + strings.Join(cells, ", ")
	}
	return strings.Join(selects, "\nunion all\n") + end, nil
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
