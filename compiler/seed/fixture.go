package seed

import (
	"context"
	"io"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Fixture reads the CSV rows of a unit test, which start at a place, as dicts of text and None.
// The table is found as in a seed. As in dbt, a short row is padded, and any row of bare separators is one of NULLs.
func Fixture(text string, at diag.Position, d *dialect.Dialect) ([]*py.Dict, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	f := &source{
		ctx: context.Background(), options: Options{Shown: at.File, Dialect: d, Slow: true}, size: int64(len(text)), linesAbove: at.Line - 1,
		open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil },
	}
	l, err := f.findLayout()
	if err != nil {
		return nil, err
	}
	var rows []*py.Dict
	for row, err := range f.records(l.delimiter) {
		switch {
		case err != nil:
			return nil, err
		case row.line <= l.header.line, row.bare && len(row.cells) == 1:
		case len(row.cells) > len(l.names) && !fits(row.cells, len(l.names), len(l.header.cells)):
			return nil, f.ragged(l, row)
		default:
			rows = append(rows, named(l.names, row.cells))
		}
	}
	return rows, nil
}

func named(names, cells []string) *py.Dict {
	row := py.NewDict()
	for i, name := range names {
		if row.Set(name, nil); i < len(cells) && cells[i] != "" {
			row.Set(name, cells[i])
		}
	}
	return row
}

// AsFixture returns the rows that the seed loads, in the form that Fixture gives.
func (f *File) AsFixture() ([]*py.Dict, error) {
	var rows []*py.Dict
	for cells, err := range f.Rows() {
		if err != nil {
			return nil, err
		}
		texts := make([]string, len(cells))
		for i, cell := range cells {
			if cell != nil {
				texts[i] = *cell
			}
		}
		rows = append(rows, named(f.layout.names, texts))
	}
	return rows, nil
}
