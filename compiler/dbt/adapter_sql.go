package dbt

import (
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func (c *Context) send(sql string, how Execution) (*dialect.Result, error) {
	defer c.resume(c.pause())
	return c.warehouse.Execute(sql, how)
}

func (c *Context) execute(args py.Args) (py.Value, error) {
	var sql py.Value
	var how Execution
	err := args.Unpack("execute", "sql", &sql, "auto_begin?", &how.Begin, "fetch?", &how.Fetch, "limit?", &how.Limit)
	if err != nil {
		return nil, err
	}
	if how.Limit <= 0 {
		how.Limit = -1
	}
	result, err := c.send(py.Str(sql), how)
	if err != nil {
		return nil, err
	}
	return py.Tuple{c.env.Response(result), c.env.NewTable(result)}, nil
}

func (c *Context) addQuery(args py.Args) (py.Value, error) {
	var sql, abridge py.Value
	var bindings []py.Value
	how := Execution{Begin: true, Limit: -1}
	err := args.Unpack("add_query", "sql", &sql, "auto_begin?", &how.Begin, "bindings?", &bindings, "abridge_sql_log?", &abridge)
	if err != nil {
		return nil, err
	}
	statement, err := c.env.withBindings(py.Str(sql), bindings)
	if err == nil {
		_, err = c.send(statement, how)
	}
	return py.Tuple{nil, nil}, err
}

// withBindings writes values in place of the placeholders that stand outside quotes and comments.
func (e *Env) withBindings(sql string, values []py.Value) (string, error) {
	if len(values) == 0 {
		return sql, nil
	}
	placeholder := e.dialect.Adapter.Placeholder
	var between []string
	start := 0
	for t := range e.dialect.Tokens(sql) {
		if strings.HasPrefix(sql[t.Start:], placeholder) {
			between, start = append(between, sql[start:t.Start]), t.Start+len(placeholder)
		}
	}
	if len(between) != len(values) {
		return "", diag.Problemf("the statement has %d placeholders but %d bindings", len(between), len(values))
	}
	var bound strings.Builder
	for i, value := range values {
		bound.WriteString(between[i] + e.literal(value))
	}
	return bound.String() + sql[start:], nil
}

func (e *Env) literal(value py.Value) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool, int64, py.Decimal:
		// The space keeps a negative number after a minus from starting a comment.
		return " " + py.Str(value)
	}
	return e.dialect.QuoteText(py.Str(value))
}

func (c *Context) commit(py.Args) (py.Value, error) {
	defer c.resume(c.pause())
	return nil, c.warehouse.Commit()
}

func (c *Context) locationExists(args py.Args) (py.Value, error) {
	var location string
	if err := args.Unpack("location_exists", "location", &location); err != nil {
		return nil, err
	}
	result, err := c.send("select 1 from glob("+c.env.dialect.QuoteText(location)+")", Execution{Fetch: true, Limit: 1})
	return err == nil && len(result.Rows) > 0, err
}
