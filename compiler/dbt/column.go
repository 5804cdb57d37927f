package dbt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Column is dbt's Column object.
type Column struct {
	env         *Env
	name, dtype string
	// size, precision and scale are None or numbers.
	size, precision, scale py.Value
	collation              string
}

// Column returns a column of the catalog as the warehouse's dbt adapter reports it.
func (e *Env) Column(column dialect.Column) *Column {
	if e.dialect.Adapter.SplitsTypes {
		return e.describedColumn(column.Name, column.Type)
	}
	return &Column{env: e, name: column.Name, dtype: column.Type}
}

// describedColumn takes the length, or the precision and scale, out of a type. One with other parameters stays whole.
func (e *Env) describedColumn(name, dataType string) *Column {
	column := &Column{env: e, name: name, dtype: dataType}
	bare, rest, _ := strings.Cut(dataType, "(")
	parameters, after, closed := strings.Cut(rest, ")")
	first, second, hasScale := strings.Cut(parameters, ",")
	size, err := strconv.ParseInt(strings.TrimSpace(first), 10, 64)
	scale, scaleErr := strconv.ParseInt(strings.TrimSpace(second), 10, 64)
	switch {
	case !closed || err != nil || hasScale && scaleErr != nil:
		return column
	case hasScale:
		column.precision, column.scale = size, scale
	default:
		column.size = size
	}
	column.dtype = bare
	if _, collation, found := strings.Cut(after, "'"); found {
		column.collation, _, _ = strings.Cut(collation, "'")
	}
	return column
}

// TypeName implements py.Object.
func (c *Column) TypeName() string { return c.env.dialect.Adapter.Class + "Column" }

func (c *Column) String() string {
	return fmt.Sprintf("%s(column=%s, dtype=%s, char_size=%s, numeric_precision=%s, numeric_scale=%s)",
		c.TypeName(), py.Repr(c.name), py.Repr(c.dtype), py.Repr(c.size), py.Repr(c.precision), py.Repr(c.scale))
}

// Repr is how a column prints inside a list.
func (c *Column) Repr() string { return c.String() }

// Equal reports whether other is a column with the same name and type.
func (c *Column) Equal(other py.Value) bool {
	that, ok := other.(*Column)
	return ok && c.String() == that.String()
}

func (c *Column) isAmong(types []string) bool {
	return slices.Contains(types, strings.ToLower(c.dtype))
}

func (c *Column) isText() bool {
	return c.isAmong([]string{"text", "character varying", "character", "varchar"})
}

func (c *Column) textSize() int64 {
	if size, err := strconv.ParseInt(py.Str(c.size), 10, 64); err == nil && c.dtype != "text" {
		return size
	}
	return c.env.dialect.Adapter.TextSize
}

func (c *Column) canExpandTo(other *Column) bool {
	return c.isText() && other.isText() && other.textSize() > c.textSize()
}

func (c *Column) dataType() string {
	switch {
	case c.isText() && c.collation != "":
		return textType(c.textSize()) + " COLLATE " + c.env.dialect.QuoteText(c.collation)
	case c.isText():
		return textType(c.textSize())
	case c.isAmong(c.env.dialect.Adapter.Decimals):
		return decimalType(c.dtype, c.precision, c.scale)
	}
	return c.dtype
}

func textType(size py.Value) string { return "character varying(" + py.Str(size) + ")" }

func decimalType(dtype string, precision, scale py.Value) string {
	if precision == nil || scale == nil {
		return dtype
	}
	return fmt.Sprintf("%s(%s,%s)", dtype, py.Str(precision), py.Str(scale))
}

// translateType turns dbt's one portable label, string, into a type.
func translateType(dtype string) string {
	if strings.EqualFold(dtype, "string") {
		return "TEXT"
	}
	return dtype
}

// Attr implements py.HasAttrs.
func (c *Column) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "name", "column":
		return c.name, true, nil
	case "quoted":
		return c.env.dialect.QuoteName(c.name), true, nil
	case "dtype":
		return c.dtype, true, nil
	case "data_type", "expanded_data_type":
		return c.dataType(), true, nil
	case "char_size":
		return c.size, true, nil
	case "numeric_precision":
		return c.precision, true, nil
	case "numeric_scale":
		return c.scale, true, nil
	case "collation":
		return py.OrNone(c.collation), true, nil
	case "fields":
		return py.ListOf(c.fields()), true, nil
	}
	if method := c.method(name); method != nil {
		return method, true, nil
	}
	return columnClass{c.env}.Attr(name)
}

func (c *Column) method(name string) py.Func {
	switch adapter := c.env.dialect.Adapter; name {
	case "is_string":
		return constant(c.isText())
	case "is_integer":
		return constant(c.isAmong(adapter.Integers))
	case "is_numeric":
		return constant(c.isAmong(adapter.Decimals))
	case "is_float":
		return constant(c.isAmong(adapter.Floats))
	case "is_number":
		return constant(c.isAmong(adapter.Integers) || c.isAmong(adapter.Decimals) || c.isAmong(adapter.Floats))
	case "is_struct", "is_array", "is_object", "is_map":
		return constant(strings.HasPrefix(strings.ToLower(c.dtype), name[len("is_"):]))
	case "flatten":
		return constant(py.ListOf(c.flattened()))
	case "string_size":
		return func(py.Args) (py.Value, error) {
			if !c.isText() {
				return nil, diag.Problemf("the column '%s' is %s, so it has no string_size()", c.name, c.dtype)
			}
			return c.textSize(), nil
		}
	case "can_expand_to":
		return func(args py.Args) (py.Value, error) {
			var given py.Value
			err := args.Unpack(name, "other_column", &given)
			other, ok := given.(*Column)
			return ok && c.canExpandTo(other), err
		}
	case "literal":
		return func(args py.Args) (py.Value, error) {
			var value py.Value
			err := args.Unpack(name, "value", &value)
			return py.Str(value) + "::" + c.dataType(), err
		}
	}
	return nil
}

func (c *Column) fields() []*Column {
	var fields []*Column
	for _, field := range c.env.dialect.StructFields(c.dtype) {
		fields = append(fields, &Column{env: c.env, name: field.Name, dtype: field.Type})
	}
	return fields
}

// flattened returns the column, or the leaves of a struct under dotted names.
func (c *Column) flattened() []*Column {
	if c.fields() == nil {
		return []*Column{c}
	}
	var leaves []*Column
	for _, leaf := range c.env.dialect.Leaves(dialect.Column{Name: c.name, Type: c.dtype}) {
		leaves = append(leaves, &Column{env: c.env, name: leaf.Name, dtype: leaf.Type})
	}
	return leaves
}
