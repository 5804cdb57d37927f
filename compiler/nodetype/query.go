package nodetype

import (
	"slices"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// query is the value of an option such as `from`. It prints as something that can follow FROM.
type query struct {
	scope *scope
	// code is nil for a query that a template made.
	code *Code
	// relation is set for a ref() or source(), and subquery for any other, or once columns are derived.
	relation *dbt.Relation
	subquery string
	columns  []dialect.Column
}

// value returns the query for templates. Where it can be a relation it is one, so that any macro takes it.
func (q *query) value() py.Value {
	if q.subquery == "" {
		return q.relation.Extended(q)
	}
	return q
}

func (q *query) call() error {
	template, err := q.code.template()
	if err != nil {
		return err
	}
	value, err := q.scope.Context.Native(template)
	if err != nil {
		return err
	}
	// A project's own ref() may give any text.
	if q.relation, _ = value.(*dbt.Relation); q.relation == nil {
		q.subquery = q.scope.enclose(py.Str(value))
	}
	q.scope.note(py.Str(value), q.code.Source.File, []int32{int32(q.code.Source.Line)})
	return nil
}

func (*query) TypeName() string { return "Query" }

func (q *query) String() string {
	if q.subquery == "" {
		return q.relation.String()
	}
	return q.subquery
}

func (q *query) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "columns":
		columns, err := q.describe()
		list := py.NewList()
		for _, column := range columns {
			list.Items = append(list.Items, q.scope.Env.Column(column))
		}
		return list, true, err
	case "column":
		return py.Func(q.column), true, nil
	case "relation", "parent", "node":
		return q.origin(name), true, nil
	}
	return nil, false, nil
}

// origin returns what the query is a ref() or source() of, in one of three forms, or None.
func (q *query) origin(form string) py.Value {
	switch {
	case q.relation == nil:
	case form == "relation":
		return q.relation
	case form == "parent" && q.code.Parent != nil:
		return q.scope.Env.NodeValue(q.code.Parent)
	case form == "node" && q.code.Declaration != nil:
		return q.scope.asWritten(q.code.Declaration)
	}
	return nil
}

func (q *query) describe() ([]dialect.Column, error) {
	if q.columns != nil || q.scope.Reader == nil {
		return q.columns, nil
	}
	sql := "select * from " + q.String()
	columns, err := q.scope.Reader.Describe(sql, q.scope.linesOf(sql))
	if err != nil && q.code != nil {
		return nil, diag.From(err, diag.Position{File: q.code.Source.File, Line: q.code.Source.Line})[0]
	}
	q.columns = columns
	return columns, err
}

// column returns the column that a user's name means. If there is none, it rejects the name where it is written.
func (q *query) column(args py.Args) (py.Value, error) {
	var name, path string
	if err := args.Unpack("column", "name", &name, "at?", &path); err != nil {
		return nil, err
	}
	columns, err := q.describe()
	if err != nil {
		return nil, err
	}
	s := q.scope
	if i := s.findColumn(columns, name); i >= 0 {
		return s.Env.Column(columns[i]), nil
	}
	if s.Reader != nil {
		known := make([]string, len(columns))
		for i, column := range columns {
			known[i] = strings.ToLower(column.Name)
		}
		s.problems.Add(s.file.place(path, name).Errorf("%s has no column '%s'", q.label(), name).
			WithHint("its columns are %s", strings.Join(known, ", ")).Suggest(strings.ToLower(name), slices.Values(known)))
	}
	return s.Env.Column(dialect.Column{Name: name, Type: "unknown"}), nil
}

func (q *query) label() string {
	if q.code != nil && q.code.IsCall {
		return q.code.Source.Text
	}
	return "the query"
}

// findColumn goes by the warehouse's rule of case first, and then takes any case.
func (s *scope) findColumn(columns []dialect.Column, name string) int {
	stored := s.Dialect.Stored(name, false)
	exact := slices.IndexFunc(columns, func(c dialect.Column) bool { return c.Name == stored })
	if exact >= 0 {
		return exact
	}
	return slices.IndexFunc(columns, func(c dialect.Column) bool { return strings.EqualFold(c.Name, stored) })
}

// derive adds the node's derived columns to the query. One with the name of a column takes its place.
func (q *query) derive() error {
	s := q.scope
	if s.derived.Len() == 0 {
		return nil
	}
	columns, err := q.describe()
	if err != nil {
		return err
	}
	selected := make([]string, len(columns))
	for i, column := range columns {
		selected[i] = s.Dialect.QuoteName(column.Name)
	}
	for name, expression := range s.derived.Pairs() {
		if i := s.findColumn(columns, py.Str(name)); i >= 0 {
			selected[i] = py.Str(expression) + " as " + s.Dialect.QuoteName(columns[i].Name)
		} else {
			selected = append(selected, py.Str(expression)+" as "+s.identifier(py.Str(name)))
		}
	}
	q.subquery, q.columns = "(\nselect\n    "+strings.Join(selected, ",\n    ")+"\nfrom "+q.String()+"\n)", nil
	return nil
}
