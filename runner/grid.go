package runner

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// grid lays a result out in columns, each row on one line.
func grid(result *dialect.Result) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`, "\f", `\f`)
	line := func(cell func(i int) string) {
		for i := range result.Columns {
			_, _ = fmt.Fprintf(columns, "| %s\t", oneLine.Replace(cell(i)))
		}
		_, _ = fmt.Fprintln(columns, "|")
	}
	line(func(i int) string { return result.Columns[i].Name })
	line(func(int) string { return "" })
	for _, row := range result.Rows {
		line(func(i int) string {
			if row[i] == nil {
				return ""
			}
			return py.Str(row[i])
		})
	}
	_ = columns.Flush() // A strings.Builder takes every write.
	// The empty second line now has the width of each column, and becomes the rule under the names.
	lines := strings.SplitN(strings.TrimSuffix(text.String(), "\n"), "\n", 3)
	lines[1] = strings.NewReplacer(" | ", " | ", "| ", "| ", " |", " |", " ", "-").Replace(lines[1])
	return strings.Join(lines, "\n")
}
