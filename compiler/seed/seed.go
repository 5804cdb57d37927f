// Package seed reads a seed's CSV file in bounded memory: once to settle its layout and types, and again for its rows.
// It also reads the CSV rows of unit tests.
package seed

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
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

// OptionsOf returns the options that a seed's node sets.
func OptionsOf(node *manifest.Node, d *dialect.Dialect) Options {
	return Options{
		Shown:       node.At.File,
		Delimiter:   node.Config.Text("delimiter"),
		ColumnTypes: node.Config.Dict.Dict("column_types"),
		Dialect:     d,
		Slow:        node.Config.Value("fast") == false,
	}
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
	// HeaderUnderTitle is the header's line if a title above it is left out, and else 0.
	HeaderUnderTitle int

	source
	path    string
	stat    os.FileInfo
	layout  *layout
	formats []format
	// decimalCommas is set when a declared column has them, so that 1.234 in another may be over a thousand.
	decimalCommas bool
	// apostrophes is set when they are the file's quotes.
	apostrophes bool
}

// source is CSV text that can be read several times.
type source struct {
	ctx     context.Context
	options Options
	open    func() (io.ReadCloser, error)
	size    int64
	// linesAbove is how many lines of the file stand before the text.
	linesAbove int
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
	f := &File{path: path, source: source{ctx: ctx, options: options, open: func() (io.ReadCloser, error) { return os.Open(path) }}}
	var err error
	if f.stat, err = os.Stat(path); err != nil {
		return nil, f.unreadable(err)
	}
	f.size = f.stat.Size()
	if f.layout, err = f.findLayout(); err != nil {
		return nil, err
	}
	if f.layout.titled {
		f.HeaderUnderTitle = f.layout.header.line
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
	if err := f.settle(surveys); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) settle(surveys []survey) error {
	f.decimalCommas = slices.ContainsFunc(surveys, hasDecimalCommas)
	var problems diag.Collector
	for i, s := range surveys {
		format, err := s.settle()
		problems.Add(err)
		f.formats = append(f.formats, format)
		f.Columns = append(f.Columns, Column{f.layout.names[i], format.columnType})
	}
	return problems.Err()
}

func (f *File) surveys() []survey {
	surveys := make([]survey, len(f.layout.names))
	for i, name := range f.layout.names {
		if declared := cmp.Or(f.options.ColumnTypes.Text(name), f.options.ColumnTypes.Text(f.layout.header.cells[i])); declared != "" {
			surveys[i] = f.newDeclared(name, declared)
		} else {
			surveys[i] = &wary{newInference(f.options.Dialect, !f.copied() && !f.layout.guessed), f.newDeclared(name, "double")}
		}
	}
	return surveys
}

// copied reports whether dbt would have the warehouse read the file itself.
func (f *source) copied() bool { return !f.options.Slow && f.options.Dialect.CopiesSeeds() }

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

func (f *source) errorf(line int, format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Position{File: f.options.Shown, Line: line}, format, args...)
}

func (f *source) unreadable(err error) error {
	problem := f.errorf(0, "cannot read the seed: %v", err)
	problem.Cause = err
	return problem
}
