package materialize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// shownRows bounds each side of a failed unit test's message.
const shownRows = 20

// UnitTest runs a model on fixtures. It returns how the rows differ from those expected, or "".
func (j *Job) UnitTest() (string, error) {
	spec := j.node.Unit
	model := j.run.Project.Manifest.Nodes[spec.ModelID]
	inputs, err := j.stageInputs(spec.Given)
	if err != nil {
		return "", err
	}
	options := j.options
	options.Overrides = spec
	options.Replace = func(input *manifest.Node) (dialect.Relation, error) {
		if staged, given := inputs[input.ID]; given {
			return staged, nil
		}
		if input == model {
			return model.Relation, nil
		}
		return dialect.Relation{}, diag.Errorf(j.node.At, "%s reads %s, for which the unit test %s gives no rows", model.Name, input.Name, j.node.Name).
			WithHint("add it under `given`, with `rows: []` if it should be empty")
	}
	compiled, err := j.run.Project.Compile(j.ctx, model, j, options)
	if err == nil {
		err = j.runHeader(model)
	}
	if err != nil {
		return "", err
	}
	return j.compareRows(j.dialect.TrimEnd(compiled.Code), spec.Expect)
}

func (j *Job) compareRows(actual string, expect manifest.Fixture) (string, error) {
	columns, err := j.Describe(actual)
	if err == nil && len(expect.Rows) > 0 {
		columns, err = mentioned(expect, columns)
	}
	expected := j.dialect.TrimEnd(expect.SQL)
	if err == nil && expected == "" {
		expected, err = j.rowsSQL(expect, columns)
	}
	if err != nil {
		return "", err
	}
	names, quoted := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		names[i], quoted[i] = column.Name, j.dialect.QuoteName(column.Name)
	}
	result, err := j.query("get_unit_test_sql", actual, expected, quoted)
	if err != nil {
		return "", err
	}
	// A row counts up for each time that the model gives it, and down for each time that it is expected.
	surplus := map[string]int{}
	for _, row := range result.Rows {
		cells := make([]string, len(names))
		for i := range cells {
			cells[i] = j.shown(row[i])
		}
		if text := strings.Join(cells, " | "); row[len(row)-1] == "actual" {
			surplus[text]++
		} else {
			surplus[text]--
		}
	}
	return difference(names, surplus), nil
}

func difference(names []string, surplus map[string]int) string {
	var missing, extra []string
	for _, row := range slices.Sorted(maps.Keys(surplus)) {
		missing = append(missing, slices.Repeat([]string{"  - " + row}, max(-surplus[row], 0))...)
		extra = append(extra, slices.Repeat([]string{"  + " + row}, max(surplus[row], 0))...)
	}
	if len(missing)+len(extra) == 0 {
		return ""
	}
	heading := fmt.Sprintf("The rows differ: %d expected but not given (-), %d given but not expected (+)", len(missing), len(extra))
	return strings.Join(slices.Concat(
		[]string{heading, "    " + strings.Join(names, " | ")}, missing[:min(len(missing), shownRows)], extra[:min(len(extra), shownRows)],
	), "\n")
}
