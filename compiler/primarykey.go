package compiler

import (
	"slices"

	"purlin/compiler/manifest"
	"purlin/compiler/properties"
)

func isPrimaryKey(c manifest.Constraint) bool { return c.Type == "primary_key" }

// primaryKey infers a model's key from its constraints, or else from its tests.
func primaryKey(model *manifest.Node, tests []*manifest.Node) []string {
	if i := slices.IndexFunc(model.Constraints, isPrimaryKey); i >= 0 {
		return model.Constraints[i].Columns
	}
	for _, column := range model.Columns {
		if slices.ContainsFunc(column.Constraints, isPrimaryKey) {
			return []string{column.Name}
		}
	}
	var unique []string
	notNull := map[string]bool{}
	for _, test := range tests {
		columns := test.Generic.Kwargs.Strings("column_name")
		if len(columns) == 0 {
			columns = test.Generic.Kwargs.Strings("combination_of_columns")
		}
		switch test.Generic.Name {
		case "unique", "unique_combination_of_columns":
			unique = append(unique, columns...)
		case "not_null":
			for _, column := range columns {
				notNull[column] = true
			}
		}
	}
	unique = properties.SortedSet(unique)
	if both := slices.DeleteFunc(slices.Clone(unique), func(column string) bool { return !notNull[column] }); len(both) > 0 {
		return both
	}
	return unique
}
