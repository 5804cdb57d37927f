// Package seed reads a seed's CSV file in bounded memory: once to settle its layout and types, and again for its rows.
package seed

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Options are a seed's config.
type Options struct {
	// Shown is the file's name in messages.
	Shown string
	// Delimiter is a comma when empty. A file whose header has no commas may show that it uses another.
	Delimiter   string
	ColumnTypes *py.Dict
	Dialect     *dialect.Dialect
	// Slow is dbt-duckdb's `fast: false`, under which cells mean what they do on other warehouses.
	Slow bool
}

// Column is a column of a seed.
type Column struct {
	Name string
	// Type is as the project declares it, or else inferred, in the dialect's words.
	Type string
}

// File is a seed in which every value has been checked against its column's type.
type File struct {
	Columns []Column
	Count   int64
	// EmptyAtEnd is how many rows of nothing but separators end the file. They are left out.
	EmptyAtEnd int

	ctx     context.Context
	path    string
	options Options
	stat    os.FileInfo
	layout  *layout
	formats []format
	// apostrophes is set when they are the file's quotes.
	apostrophes bool
}

// format is how the cells of a column are read.
type format struct {
	columnType string
	// textual is set when cells are loaded as they are written.
	textual bool
	// clean spells a cell that is not NULL the way that every warehouse reads.
	clean func(string) string
	// value is what a template sees for a clean cell. Without it, that is the text.
	value func(string) (py.Value, error)
}

// survey looks at each cell of a column that is not blank, and then settles its format.
type survey interface {
	see(cell string, line int)
	settle() (format, error)
}

// Read checks the whole file at path. Its errors are diagnostics, with one for each column that has a bad value.
// Once ctx ends, so does any reading of the file.
func Read(ctx context.Context, path string, options Options) (*File, error) {
	f := &File{ctx: ctx, path: path, options: options}
	var err error
	if f.stat, err = os.Stat(path); err != nil {
		return nil, f.unreadable(err)
	}
	if f.layout, err = f.findLayout(); err != nil {
		return nil, err
	}
	f.apostrophes = f.copied() && f.quotesWithApostrophes()
	surveys := f.surveys()
	for row, err := range f.dataRows() {
		if err != nil {
			return nil, err
		}
		f.Count++
		for i, cell := range row.cells {
			if !isBlank(cell) {
				surveys[i].see(cell, row.line)
			}
		}
	}
	var problems diag.Collector
	for i, s := range surveys {
		format, err := s.settle()
		problems.Add(err)
		f.formats = append(f.formats, format)
		f.Columns = append(f.Columns, Column{f.layout.names[i], format.columnType})
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) surveys() []survey {
	surveys := make([]survey, len(f.layout.names))
	for i, name := range f.layout.names {
		if declared := cmp.Or(f.options.ColumnTypes.Text(name), f.options.ColumnTypes.Text(f.layout.header.cells[i])); declared != "" {
			surveys[i] = f.newDeclared(name, declared)
		} else if f.hasDecimalCommas() {
			surveys[i] = &wary{newInference(f.options.Dialect, false), f.newDeclared(name, "double")}
		} else {
			surveys[i] = newInference(f.options.Dialect, !f.copied() && !f.layout.guessed)
		}
	}
	return surveys
}

// copied reports whether dbt would have the warehouse read the file itself.
func (f *File) copied() bool { return f.options.Dialect.CopiesSeeds() && !f.options.Slow }

// Rows reads the file again, and yields cells that are nil or text to cast to their column's type. It reuses the row.
func (f *File) Rows() iter.Seq2[[]*string, error] {
	return func(yield func([]*string, error) bool) {
		texts, cells := make([]string, len(f.Columns)), make([]*string, len(f.Columns))
		for row, err := range f.dataRows() {
			if err != nil {
				yield(nil, err)
				return
			}
			for i, cell := range row.cells {
				cell, cells[i] = f.unquoted(cell), nil
				if format := f.formats[i]; !f.isNull(cell, format) {
					texts[i], cells[i] = format.clean(cell), &texts[i]
				}
			}
			if !yield(cells, nil) {
				return
			}
		}
		if err := f.unchanged(); err != nil {
			yield(nil, err)
		}
	}
}

func (f *File) isNull(cell string, format format) bool {
	if !format.textual || !f.copied() {
		return isBlank(cell)
	}
	return cell == ""
}

func (f *File) unchanged() error {
	now, err := os.Stat(f.path)
	if err != nil {
		return f.unreadable(err)
	}
	if now.Size() != f.stat.Size() || !now.ModTime().Equal(f.stat.ModTime()) {
		return f.errorf(0, "the file changed while it was being loaded").WithHint("run the seed again")
	}
	return nil
}

// Result returns the whole seed, for templates. As in dbt, a column with a declared type holds text.
func (f *File) Result() (*dialect.Result, error) {
	table := &dialect.Result{RowsAffected: f.Count}
	for _, column := range f.Columns {
		table.Columns = append(table.Columns, dialect.Column{Name: column.Name, Type: column.Type})
	}
	for cells, err := range f.Rows() {
		if err != nil {
			return nil, err
		}
		row := make([]py.Value, len(cells))
		for i, cell := range cells {
			switch value := f.formats[i].value; {
			case cell == nil:
			case value == nil:
				row[i] = *cell
			default:
				if row[i], err = value(*cell); err != nil {
					return nil, fmt.Errorf("%s: %w", f.options.Shown, err)
				}
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

func (f *File) errorf(line int, format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Position{File: f.options.Shown, Line: line}, format, args...)
}

func (f *File) unreadable(err error) error {
	problem := f.errorf(0, "cannot read the seed: %v", err)
	problem.Cause = err
	return problem
}
