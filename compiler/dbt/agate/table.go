// Package agate gives query results the shape that dbt's templates know: the tables of Python's agate library.
// Tables do not change once made, so they can be shared between goroutines.
package agate

import (
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"strings"

	"purlin/compiler/py"
)

// Table is agate.Table.
type Table struct {
	names  py.Tuple
	types  []dataType
	rows   [][]py.Value
	output Output
}

// Output receives what a table's print_ and to_ methods write.
type Output interface {
	Print(text string)
	Save(path, text string) error
}

// dataType is the type of a column, by agate's name.
type dataType string

const (
	integer  dataType = "Integer"
	number   dataType = "Number"
	boolean  dataType = "Boolean"
	date     dataType = "Date"
	dateTime dataType = "DateTime"
	text     dataType = "Text"
)

func (d dataType) TypeName() string { return string(d) }

func (d dataType) Repr() string { return "<agate.data_types." + string(d) + ">" }

// New returns a table of rows, which it takes over. As in dbt, a column of integers keeps them, other numbers
// become decimals, lists and structs become JSON, and any other value that agate has no type for becomes text.
func New(names []string, rows [][]py.Value, output Output) *Table {
	t := &Table{names: distinctNames(names), types: make([]dataType, len(names)), rows: rows, output: output}
	for column := range names {
		t.types[column] = commonType(rows, column)
		for _, row := range rows {
			row[column] = t.types[column].cast(row[column])
		}
	}
	return t
}

// distinctNames numbers the repeats of a name: id, id_2.
func distinctNames(names []string) py.Tuple {
	distinct := make(py.Tuple, len(names))
	seen := make(map[string]int, len(names))
	for i, name := range names {
		// A numbered name may be taken in its turn.
		for seen[name]++; seen[name] > 1; seen[name]++ {
			name = fmt.Sprintf("%s_%d", name, seen[name])
		}
		distinct[i] = name
	}
	return distinct
}

func typeOf(value py.Value) dataType {
	switch value.(type) {
	case int64, *big.Int:
		return integer
	case float64, py.Decimal:
		return number
	case bool:
		return boolean
	case py.Date:
		return date
	case py.DateTime:
		return dateTime
	}
	return text
}

func commonType(rows [][]py.Value, column int) dataType {
	var common dataType
	for _, row := range rows {
		if row[column] == nil {
			continue
		}
		switch own := typeOf(row[column]); {
		case common == "" || common == own:
			common = own
		case common.isNumeric() && own.isNumeric():
			common = number
		default:
			return text
		}
	}
	if common == "" {
		return integer
	}
	return common
}

func (d dataType) isNumeric() bool { return d == integer || d == number }

func (d dataType) cast(value py.Value) py.Value {
	switch value := value.(type) {
	case nil, string:
		return value
	case *py.List, *py.Dict, py.Tuple:
		if encoded, err := py.ToJSON(value, py.JSONOptions{}); err == nil {
			return encoded
		}
		return string(py.AppendJSON(nil, value))
	case float64:
		if d == number && (math.IsNaN(value) || math.IsInf(value, 0)) {
			return value
		}
	}
	if _, isDecimal := value.(py.Decimal); d == number && !isDecimal {
		if decimal, err := py.ParseDecimal(py.Str(value)); err == nil {
			return decimal
		}
	}
	if d == text {
		return py.Str(value)
	}
	return value
}

// Cells returns the rows, which must not be changed.
func (t *Table) Cells() [][]py.Value { return t.rows }

// Names returns the names of the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.names))
	for i, name := range t.names {
		names[i] = py.Str(name)
	}
	return names
}

// Records returns each row as a dictionary under lower-case column names.
func (t *Table) Records() []*py.Dict {
	records := make([]*py.Dict, len(t.rows))
	for i, row := range t.rows {
		records[i] = py.NewDictSize(len(row))
		for column, value := range row {
			records[i].Set(strings.ToLower(py.Str(t.names[column])), value)
		}
	}
	return records
}

// SQLType returns the type in which dbt would store a column.
func (t *Table) SQLType(column int) (string, error) {
	if column < 0 || column >= len(t.names) {
		return "", fmt.Errorf("the table has no column %d", column)
	}
	hasFraction := func(row []py.Value) bool {
		whole, err := py.ToInt(row[column])
		return row[column] != nil && (err != nil || !py.Equal(whole, row[column]))
	}
	switch kind := t.types[column]; {
	case kind == number && slices.ContainsFunc(t.rows, hasFraction):
		return "float8", nil
	case kind.isNumeric():
		return "integer", nil
	case kind == dateTime:
		return "timestamp without time zone", nil
	default:
		return strings.ToLower(string(kind)), nil
	}
}

// TypeName implements py.Object.
func (*Table) TypeName() string { return "Table" }

// Len implements py.Sized.
func (t *Table) Len() int { return len(t.rows) }

// All implements py.Iterable.
func (t *Table) All() iter.Seq2[py.Value, error] { return t.allRows().All() }

// Item implements py.HasItems.
func (t *Table) Item(key py.Value) (py.Value, bool, error) { return t.allRows().Item(key) }

// Attr implements py.HasAttrs.
func (t *Table) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "rows":
		return t.allRows(), true, nil
	case "columns":
		return &sequence{kind: "MappedSequence", keys: t.names, length: len(t.names), at: t.column}, true, nil
	case "column_names":
		return t.names, true, nil
	case "column_types":
		return py.Tuple(py.ListOf(t.types).Items), true, nil
	case "row_names":
		return nil, true, nil
	}
	method := t.method(name)
	return method, method != nil, nil
}

func (t *Table) allRows() *sequence {
	return &sequence{kind: "MappedSequence", length: len(t.rows), at: func(i int) py.Value { return t.row(t.rows[i]) }}
}

func (t *Table) row(cells []py.Value) *sequence {
	return &sequence{kind: "Row", keys: t.names, length: len(cells), at: func(i int) py.Value { return cells[i] }}
}

func (t *Table) column(index int) py.Value {
	values := &sequence{kind: "Column", length: len(t.rows), at: func(i int) py.Value { return t.rows[i][index] }}
	return &column{values, t.names[index], index, t.types[index]}
}
