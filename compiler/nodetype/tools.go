package nodetype

import (
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// tools is the `purlin` of a node type's templates.
type tools struct{ s *scope }

func (tools) TypeName() string { return "NodeTools" }

func (t tools) Attr(name string) (py.Value, bool, error) {
	var function py.Func
	switch name {
	case "settings":
		return copied(t.s.file.Type.settings), true, nil
	case "name":
		function = t.name
	case "is_query":
		function = isQuery
	case "reject":
		function = t.reject
	case "warn":
		function = t.warn
	case "needs_data":
		function = t.needsData
	case "query":
		function = t.query
	case "subquery":
		function = t.subquery
	case "derive":
		function = t.derive
	case "row_pattern":
		function = t.rowPattern
	}
	return function, function != nil, nil
}

// copied returns values that nodes share in a form of their own, so that a template may change them.
func copied(value py.Value) py.Value {
	return rebuild(value, func(c *Code) py.Value { return c.written }, asRecord)
}

func (t tools) name(args py.Args) (py.Value, error) {
	var name string
	err := args.Unpack("name", "name", &name)
	return t.s.identifier(name), err
}

func isQuery(args py.Args) (py.Value, error) {
	var value py.Value
	err := args.Unpack("is_query", "value", &value)
	_, isSubquery := value.(*query)
	_, isRelation := dbt.AsRelation(value)
	return isSubquery || isRelation, err
}

func (t tools) problem(function string, args py.Args) (*diag.Diagnostic, error) {
	var path, message, hint string
	var value py.Value
	if err := args.Unpack(function, "at", &path, "message", &message, "hint?", &hint, "value?", &value); err != nil {
		return nil, err
	}
	return t.s.file.place(path, py.TextOf(value)).Errorf("%s", message).WithHint("%s", hint), nil
}

// reject records a mistake in an option and lets the template go on, so that all are found at once.
func (t tools) reject(args py.Args) (py.Value, error) {
	problem, err := t.problem("reject", args)
	if err == nil {
		t.s.problems.Add(problem)
	}
	return "", err
}

func (t tools) warn(args py.Args) (py.Value, error) {
	problem, err := t.problem("warn", args)
	if err != nil {
		return nil, err
	}
	return "", t.s.Context.Warn(problem.Named("NodeOptionWarning"))
}

func (t tools) needsData(args py.Args) (py.Value, error) {
	problem, err := t.problem("needs_data", args)
	if err != nil || t.s.Reader == nil {
		return "", err
	}
	return nil, t.s.Reader.NeedsData(problem)
}

// query returns the rows of a SELECT as tuples.
func (t tools) query(args py.Args) (py.Value, error) {
	var sql py.Value
	rows := py.NewList()
	if err := t.s.finish(args.Unpack("query", "sql", &sql)); err != nil || t.s.Reader == nil {
		return rows, err
	}
	result, err := t.s.Reader.Query(py.Str(sql), t.s.linesOf(py.Str(sql)))
	if err != nil {
		return nil, err
	}
	for _, row := range result.Rows {
		rows.Items = append(rows.Items, py.Tuple(row))
	}
	return rows, nil
}

// subquery returns a SELECT as a query, so that a template can ask for its columns.
func (t tools) subquery(args py.Args) (py.Value, error) {
	var sql py.Value
	err := args.Unpack("subquery", "sql", &sql)
	return &query{scope: t.s, subquery: t.s.enclose(py.Str(sql))}, err
}

// derive returns a SELECT as a query with the node's derived columns.
func (t tools) derive(args py.Args) (py.Value, error) {
	var sql py.Value
	if err := args.Unpack("derive", "sql", &sql); err != nil {
		return nil, err
	}
	return t.s.deriveOver(py.Str(sql))
}

func (s *scope) deriveOver(sql string) (*query, error) {
	s.didDerive = true
	q := &query{scope: s, subquery: s.enclose(s.Dialect.TrimEnd(sql))}
	return q, q.derive()
}
