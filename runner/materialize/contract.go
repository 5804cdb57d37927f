package materialize

import (
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
)

// assertContract fails unless a query has the columns that the model's contract lists.
func (j *Job) assertContract(args py.Args) (py.Value, error) {
	var query string
	if err := args.Unpack("assert_columns_equivalent", "sql", &query); err != nil {
		return nil, err
	}
	promised, err := j.promisedColumns()
	if err != nil {
		return nil, err
	}
	if err := j.runHeader(j.node); err != nil {
		return nil, err
	}
	given, err := j.Describe(query)
	if err != nil {
		return nil, err
	}
	diff := j.breaches(j.leaves(promised), j.leaves(given))
	if diff.IsEmpty() {
		return "", nil
	}
	return nil, diag.Errorf(j.node.At, "the query of %s breaks its contract (+ not in the contract, - not in the query, ~ another type):\n%s", j.node.Name, diff).
		WithHint("make the query and the model's columns in its property file agree")
}

// leaves takes structs apart, so that the order of their members counts as little as that of columns.
func (j *Job) leaves(whole []dialect.Column) []dialect.Column {
	var leaves []dialect.Column
	for _, column := range whole {
		leaves = append(leaves, j.dialect.Leaves(column)...)
	}
	return leaves
}

// breaches compares as dbt does: names by their spelling, and precision only where the adapter keeps it in a column's type.
func (j *Job) breaches(promised, given []dialect.Column) columns.Diff {
	diff, byName := columns.Compare(j.dialect, promised, given), columns.Index(j.dialect, promised)
	for _, column := range given {
		if listed, found := byName[j.dialect.NameKey(column.Name, true)]; found && listed.Name != column.Name {
			diff.Added, diff.Removed = append(diff.Added, column), append(diff.Removed, listed)
		}
	}
	if j.dialect.Adapter.SplitsTypes {
		diff.Retyped = slices.DeleteFunc(diff.Retyped, func(c columns.Change) bool {
			return j.dialect.ParseType(c.Was.Type).Name == j.dialect.ParseType(c.Is.Type).Name
		})
	}
	return diff
}

// promisedColumns has the warehouse read the contract's types, so that any spelling of them counts.
func (j *Job) promisedColumns() ([]dialect.Column, error) {
	if len(j.node.Columns) == 0 {
		return nil, diag.Errorf(j.node.At, "%s has an enforced contract but no columns", j.node.Name).
			WithHint("list each column with its data_type in the model's property file")
	}
	casts := make([]string, len(j.node.Columns))
	for i, column := range j.node.Columns {
		if column.DataType == "" {
			return nil, diag.Errorf(j.node.At, "the column %s has no data_type, which the contract of %s needs", column.Name, j.node.Name).
				WithHint("add it in the model's property file")
		}
		name := column.Name
		if column.Quote != nil && *column.Quote {
			name = j.dialect.QuoteName(name)
		}
		casts[i] = fmt.Sprintf("cast(null as %s) as %s", column.DataType, name)
	}
	return j.Describe("select " + strings.Join(casts, ", "))
}
