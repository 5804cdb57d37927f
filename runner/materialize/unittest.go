package materialize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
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
	j.expecting(compiled.Code, spec.Expect)
	if err := j.ownOr("unit", (*Job).unit); err != nil {
		return "", err
	}
	return j.compareSides()
}

// expecting has the templates see the query under test, and in their config the rows that it should give.
func (j *Job) expecting(query string, expect manifest.Fixture) {
	described := *j.node
	described.Config.Dict = described.Config.Copy()
	described.Config.Update(py.DictOf("expected_rows", fixtureRows(expect), "expected_sql", j.dialect.TrimEnd(expect.SQL)))
	j.templates = j.run.Project.Env.Run(j.ctx, &described, j, j.options)
	j.useSQL(query)
}

// unit is the materialization of a unit test. Its result has the rows of both sides, each marked in its last column.
func (j *Job) unit() error {
	if j.node.Unit == nil {
		return diag.Errorf(j.node.At, "the unit materialization is only for unit tests")
	}
	expect := j.node.Unit.Expect
	columns, err := j.Describe(j.sql())
	if err == nil && len(expect.Rows) > 0 {
		columns, err = mentioned(expect, columns)
	}
	quoted := py.NewDict()
	var names []string
	for _, column := range columns {
		names = append(names, j.dialect.QuoteName(column.Name))
		quoted.Set(strings.ToLower(column.Name), names[len(names)-1])
	}
	expected := j.dialect.TrimEnd(expect.SQL)
	if err == nil && expected == "" {
		expected, err = j.text("get_expected_sql", fixtureRows(expect), columnTypes(columns), quoted)
	}
	if err != nil {
		return err
	}
	result, err := j.query("get_unit_test_sql", j.sql(), expected, names)
	if err == nil {
		j.storeMain(result)
	}
	return err
}

// compareSides reads the result of the unit materialization.
func (j *Job) compareSides() (string, error) {
	main := j.Templates().Stored("main")
	if main == nil || main.Table == nil || len(main.Table.Names()) < 2 {
		return "", diag.Errorf(j.node.At, "the unit materialization fetched no rows to compare").
			WithHint("run get_unit_test_sql in a statement named 'main', with fetch_result=true")
	}
	names := main.Table.Names()
	names = names[:len(names)-1]
	// A row counts up for each time that the model gives it, and down for each time that it is expected.
	surplus := map[string]int{}
	for _, row := range main.Table.Cells() {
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
