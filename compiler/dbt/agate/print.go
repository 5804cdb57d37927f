package agate

import (
	"encoding/csv"
	"math"
	"strings"
	"unicode/utf8"

	"purlin/compiler/py"
)

const ellipsis = "..."

func (t *Table) printing(format func(py.Args) (string, error)) py.Func {
	return func(args py.Args) (py.Value, error) {
		formatted, err := format(args)
		if err == nil {
			t.output.Print(strings.TrimSuffix(formatted, "\n"))
		}
		return nil, err
	}
}

// saving takes a path, then the keyword arguments of format.
func (t *Table) saving(format func(py.Args) (string, error)) py.Func {
	return func(args py.Args) (py.Value, error) {
		target, options := py.Positional(args.Positional...), py.Args{}
		for _, keyword := range args.Keywords {
			if keyword.Name == "path" {
				target.Keywords = append(target.Keywords, keyword)
			} else {
				options.Keywords = append(options.Keywords, keyword)
			}
		}
		var path string
		if err := target.Unpack("save", "path", &path); err != nil {
			return nil, err
		}
		formatted, err := format(options)
		if err != nil {
			return nil, err
		}
		return nil, t.output.Save(path, formatted)
	}
}

// String lists the columns and their types.
func (t *Table) String() string {
	lines := [][]string{{"column", "data_type"}}
	for i, name := range t.names {
		lines = append(lines, []string{py.Str(name), string(t.types[i])})
	}
	return layOut(lines, func(int) bool { return true })
}

// gridLimits are the arguments of print_table. None lifts a limit.
func gridLimits(args py.Args) (rows, columns, width int, err error) {
	var maxRows, maxColumns, maxWidth py.Value = int64(20), int64(6), int64(20)
	var ignored py.Value
	err = args.Unpack("print_table", "max_rows?", &maxRows, "max_columns?", &maxColumns, "output?", &ignored,
		"max_column_width?", &maxWidth, "locale?", &ignored, "max_precision?", &ignored)
	limit := func(value py.Value, least int64) int {
		if n, ok := py.AsInt(value); ok {
			return int(max(n, least))
		}
		return math.MaxInt
	}
	return limit(maxRows, 0), limit(maxColumns, 0), limit(maxWidth, int64(len(ellipsis))), err
}

func (t *Table) grid(args py.Args) (string, error) {
	maxRows, maxColumns, maxWidth, err := gridLimits(args)
	if err != nil {
		return "", err
	}
	shown := min(len(t.names), maxColumns)
	line := func(cell func(column int) string) []string {
		cells := make([]string, shown)
		for column := range cells {
			cells[column] = strings.ReplaceAll(cell(column), "\n", "↵")
			if runes := []rune(cells[column]); len(runes) > maxWidth {
				cells[column] = string(runes[:maxWidth-len(ellipsis)]) + ellipsis
			}
		}
		if shown < len(t.names) {
			cells = append(cells, ellipsis)
		}
		return cells
	}
	lines := [][]string{line(func(column int) string { return py.Str(t.names[column]) })}
	for _, row := range t.rows[:min(len(t.rows), maxRows)] {
		lines = append(lines, line(func(column int) string { return py.TextOf(row[column]) }))
	}
	if len(t.rows) > maxRows {
		lines = append(lines, line(func(int) string { return ellipsis }))
	}
	return layOut(lines, func(column int) bool { return column >= shown || t.types[column] == text }), nil
}

// layOut draws a header and rows as a Markdown table.
func layOut(lines [][]string, alignsLeft func(column int) bool) string {
	widths := make([]int, len(lines[0]))
	for _, cells := range lines {
		for column, cell := range cells {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	rule := make([]string, len(widths))
	for column, width := range widths {
		rule[column] = strings.Repeat("-", width)
	}
	var out strings.Builder
	for _, cells := range append([][]string{lines[0], rule}, lines[1:]...) {
		for column, cell := range cells {
			padding := strings.Repeat(" ", widths[column]-utf8.RuneCountInString(cell))
			if alignsLeft(column) {
				out.WriteString("| " + cell + padding + " ")
			} else {
				out.WriteString("| " + padding + cell + " ")
			}
		}
		out.WriteString("|\n")
	}
	return out.String()
}

func (t *Table) csv(args py.Args) (string, error) {
	delimiter := ","
	if err := args.Unpack("print_csv", "delimiter?", &delimiter); err != nil {
		return "", err
	}
	var records [][]string
	for _, row := range append([][]py.Value{t.names}, t.rows...) {
		cells := make([]string, len(row))
		for column, value := range row {
			if moment, ok := value.(py.DateTime); ok {
				value = moment.ISOFormat()
			}
			cells[column] = py.TextOf(value)
		}
		records = append(records, cells)
	}
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma, _ = utf8.DecodeRuneInString(delimiter)
	err := writer.WriteAll(records)
	return out.String(), err
}

func (t *Table) json(args py.Args) (string, error) {
	options := py.JSONOptions{Unicode: true}
	if err := args.Unpack("print_json", "indent?", &options.Indent); err != nil {
		return "", err
	}
	records := py.NewList()
	for _, row := range t.rows {
		record := py.NewDictSize(len(row))
		for column, value := range row {
			record.Set(t.names[column], jsonValue(value))
		}
		records.Items = append(records.Items, record)
	}
	return py.ToJSON(records, options)
}

func jsonValue(value py.Value) py.Value {
	switch value := value.(type) {
	case py.Decimal:
		return value.Float64()
	case py.Date:
		return value.String()
	case py.DateTime:
		return value.ISOFormat()
	}
	return value
}
