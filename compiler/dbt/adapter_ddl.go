package dbt

import (
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// runMacro calls the macro that holds a statement: the root project's, or else dbt's.
func (c *Context) runMacro(name string, args ...py.Value) error {
	index := &c.env.macros
	m := index.visible(index.rootName, name)
	if m == nil {
		return diag.Problemf("there is no macro named '%s'", name)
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
		return nil, diag.Problemf("%s cannot be dropped, because it is not known whether it is a table or a view", given[0].render()).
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
