package properties

import (
	"slices"

	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Column is a documented column, whose description is still to be rendered from Text.
type Column struct {
	manifest.Column
	Text jinja.Source
}

// addColumns adds columns and their tests to e. A repeated name replaces the column but keeps the tests of both.
func (r *Reader) addColumns(e *Entry, items []*yamldoc.Node, quoteAll bool) {
	places := make(map[string]int, len(items))
	e.Columns = make([]Column, 0, len(items))
	for _, item := range items {
		f := yamldoc.Read(item, "a column", r.Errors)
		if !f.Require("name") {
			continue
		}
		column := r.column(f)
		if place, repeated := places[column.Name]; repeated {
			e.Columns[place] = column
		} else {
			places[column.Name] = len(e.Columns)
			e.Columns = append(e.Columns, column)
		}
		name := column.Name
		if f.Bool("quote", quoteAll) {
			name = r.Dialect.QuoteName(name)
		}
		e.Tests = append(e.Tests, r.tests(f, name, column.Tags)...)
	}
}

func (r *Reader) column(f yamldoc.Fields) Column {
	settings := f.Fields("config")
	column := Column{Text: description(f), Column: manifest.Column{
		Name:        f.Text("name", ""),
		DataType:    f.Text("data_type", ""),
		Granularity: f.Text("granularity", ""),
		Meta:        overlay(dictOrNil(f.Mapping("meta")), dictOrNil(settings.Mapping("meta"))),
		Tags:        SortedSet(f.Texts("tags"), settings.Texts("tags")),
		Constraints: r.constraints(f),
	}}
	if !f.Node.Get("quote").IsNull() {
		column.Quote = new(f.Bool("quote", false))
	}
	known := columnKeys()
	for key, value := range f.Node.Pairs() {
		if !slices.Contains(known, key.Text()) {
			if column.Extra == nil {
				column.Extra = py.NewDict()
			}
			column.Extra.Set(key.Text(), value.Value())
		}
	}
	return column
}

func (r *Reader) constraints(f yamldoc.Fields) []manifest.Constraint {
	var constraints []manifest.Constraint
	for _, item := range r.list(f, "constraints") {
		c := yamldoc.Read(item, "a constraint", r.Errors)
		if !c.Require("type") {
			continue
		}
		constraints = append(constraints, manifest.Constraint{
			Type:            c.OneOf("type", "", "check", "not_null", "unique", "primary_key", "foreign_key", "custom"),
			Name:            c.Text("name", ""),
			Expression:      c.Text("expression", ""),
			WrittenTo:       c.Text("to", ""),
			Columns:         c.Texts("columns"),
			ToColumns:       c.Texts("to_columns"),
			WarnUnenforced:  c.Bool("warn_unenforced", true),
			WarnUnsupported: c.Bool("warn_unsupported", true),
		})
	}
	return constraints
}
