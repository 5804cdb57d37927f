package dbt

import (
	"strings"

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
		return "", problem("the statement has %d placeholders but %d bindings", len(between), len(values))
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

// relationArguments reads arguments that must all be relations.
func relationArguments(function string, args py.Args, names ...string) ([]*Relation, error) {
	values := make([]py.Value, len(names))
	var spec []any
	for i, name := range names {
		spec = append(spec, name, &values[i])
	}
	if err := args.Unpack(function, spec...); err != nil {
		return nil, err
	}
	relations := make([]*Relation, len(names))
	for i, value := range values {
		var ok bool
		if relations[i], ok = value.(*Relation); !ok {
			return nil, problem("adapter.%s() takes a relation as `%s`, not %s", function, names[i], py.TypeName(value)).
				WithHint("get one from ref(), source(), `this` or api.Relation.create()")
		}
	}
	return relations, nil
}

// runMacro calls the macro that holds a statement: the root project's, or else dbt's.
func (c *Context) runMacro(name string, args ...py.Value) error {
	index := &c.env.macros
	m := index.visible(index.rootName, name)
	if m == nil {
		return problem("there is no macro named '%s'", name)
	}
	_, err := c.bind(m).Call(py.Positional(args...))
	return err
}

// changeSchema runs a macro on the schema of a relation, commits, and tells the cache.
func (c *Context) changeSchema(name string, args py.Args, note func(dialect.Relation)) (py.Value, error) {
	given, err := relationArguments(name, args, "relation")
	if err != nil {
		return nil, err
	}
	schema := given[0].name.InSchema()
	if err := c.runMacro(name, c.env.Relation(schema)); err != nil {
		return nil, err
	}
	note(schema)
	return c.commit(py.Args{})
}

func (c *Context) createSchema(args py.Args) (py.Value, error) {
	return c.changeSchema("create_schema", args, c.warehouse.Added)
}

func (c *Context) dropSchema(args py.Args) (py.Value, error) {
	return c.changeSchema("drop_schema", args, c.warehouse.Dropped)
}

func (c *Context) dropRelation(args py.Args) (py.Value, error) {
	given, err := relationArguments("drop_relation", args, "relation")
	if err != nil {
		return nil, err
	}
	relation := given[0].name
	if relation.Kind == "" {
		return nil, problem("%s cannot be dropped, because it is not known whether it is a table or a view", given[0].render()).
			WithHint("get it from adapter.get_relation(), or use incorporate(type='table')")
	}
	if err := c.runMacro("drop_relation", c.env.Relation(relation)); err != nil {
		return nil, err
	}
	c.warehouse.Dropped(relation)
	return nil, nil
}

func (c *Context) truncateRelation(args py.Args) (py.Value, error) {
	given, err := relationArguments("truncate_relation", args, "relation")
	if err != nil {
		return nil, err
	}
	return nil, c.runMacro("truncate_relation", c.env.Relation(given[0].name))
}

func (c *Context) renameRelation(args py.Args) (py.Value, error) {
	given, err := relationArguments("rename_relation", args, "from_relation", "to_relation")
	if err != nil {
		return nil, err
	}
	if err := c.runMacro("rename_relation", c.env.Relation(given[0].name), c.env.Relation(given[1].name)); err != nil {
		return nil, err
	}
	_, err = c.cacheRenamed(args)
	return nil, err
}

// expandColumns lengthens the text columns of to_relation that are longer in from_relation.
func (c *Context) expandColumns(args py.Args) (py.Value, error) {
	given, err := relationArguments("expand_target_column_types", args, "from_relation", "to_relation")
	if err != nil || !c.env.dialect.Adapter.SplitsTypes {
		return nil, err
	}
	incoming, stored, err := c.bothColumns(given)
	if err != nil {
		return nil, err
	}
	for _, column := range incoming {
		if old := stored[column.name]; old != nil && old.canExpandTo(column) {
			if err := c.runMacro("alter_column_type", given[1], column.name, textType(column.textSize())); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

func (c *Context) cacheAdded(args py.Args) (py.Value, error) {
	given, err := relationArguments("cache_added", args, "relation")
	if err == nil {
		c.warehouse.Added(given[0].name)
	}
	return "", err
}

func (c *Context) cacheDropped(args py.Args) (py.Value, error) {
	given, err := relationArguments("cache_dropped", args, "relation")
	if err == nil {
		c.warehouse.Dropped(given[0].name)
	}
	return "", err
}

func (c *Context) cacheRenamed(args py.Args) (py.Value, error) {
	given, err := relationArguments("cache_renamed", args, "from_relation", "to_relation")
	if err != nil {
		return nil, err
	}
	from, to := given[0].name, given[1].name
	if from.Kind != "" {
		to.Kind = from.Kind
	}
	c.warehouse.Dropped(from)
	c.warehouse.Added(to)
	return "", nil
}
