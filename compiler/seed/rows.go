package seed

import (
	"iter"
	"strings"
)

// dataRows yields the rows below the header, each with one cell for each column.
//
// A blank line is skipped. A row of bare separators, which in a file of one column is a blank line too,
// is a row of NULLs, unless only such rows follow it: spreadsheets leave those behind.
func (f *File) dataRows() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		width, headerCells := len(f.layout.names), len(f.layout.header.cells)
		nulls, waiting := record{cells: make([]string, width)}, 0
		for row, err := range f.records(f.layout.delimiter) {
			switch {
			case err != nil:
				yield(row, err)
				return
			case row.line <= f.layout.header.line:
			case row.bare:
				if len(row.cells) == headerCells {
					waiting++
				}
			case !fits(row.cells, width, headerCells) && !f.pads(row):
				yield(row, f.ragged(f.layout, row))
				return
			default:
				for ; waiting > 0; waiting-- {
					if !yield(nulls, nil) {
						return
					}
				}
				if len(row.cells) < width {
					row.cells = append(row.cells, nulls.cells[len(row.cells):]...)
				}
				if row.cells = row.cells[:width]; !yield(row, nil) {
					return
				}
			}
		}
		if width > 1 {
			f.EmptyAtEnd = waiting
		}
	}
}

// pads reports whether a row is short and dbt would fill it up with NULLs, as it does unless the warehouse reads the file.
func (f *File) pads(row record) bool {
	l := f.layout
	return len(row.cells) < len(l.names) && !f.copied() && !l.guessed && l.header.line == 1
}

func (f *source) ragged(l *layout, row record) error {
	problem := f.errorf(row.line, "the header on line %d has names for %d of the %d cells in this row", l.header.line, len(l.names), len(row.cells)).
		WithHint("put quotes around a cell that holds %q; or, if line %d is a title, delete it", l.delimiter, l.header.line)
	if len(row.cells) < len(l.names) {
		problem = f.errorf(row.line, "this row has cells for %d of the %d columns", len(row.cells), len(l.names)).
			WithHint("write a %q for each empty cell, or delete the row if it is a note", l.delimiter)
	}
	problem.Source, _, _ = strings.Cut(strings.Join(row.cells, l.delimiter), "\n")
	return problem
}
