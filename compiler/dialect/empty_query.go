package dialect

import "strings"

// EmptyQuery returns a SELECT that has some columns and no rows.
func (d *Dialect) EmptyQuery(columns []Column) string {
	casts := make([]string, len(columns))
	for i, column := range columns {
		casts[i] = "cast(null as " + column.Type + ") as " + d.QuoteName(column.Name)
	}
	return "select " + strings.Join(casts, ", ") + " limit 0"
}
