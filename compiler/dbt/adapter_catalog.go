package dbt

import (
	"cmp"
	"slices"
	"strings"

	"purlin/compiler/dbt/agate"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// askOverride calls the project's own version of a macro that reads the catalog, if it has one.
func (c *Context) askOverride(name string, args ...py.Value) (answer py.Value, overridden bool, err error) {
	m := c.override(name)
	if m == nil || c.asking == name {
		return nil, false, nil
	}
	defer func(outer string) { c.asking = outer }(c.asking)
	c.asking = name
	answer, err = c.bind(m).Call(py.Positional(args...))
	return answer, true, err
}

// askOverrideRows is askOverride for a macro that gives a query's result. Column names are in lower case.
func (c *Context) askOverrideRows(name string, args ...py.Value) (rows []*py.Dict, overridden bool, err error) {
	answer, overridden, err := c.askOverride(name, args...)
	if !overridden || err != nil {
		return nil, overridden, err
	}
	table, ok := answer.(*agate.Table)
	if !ok {
		return nil, true, diag.Problemf("the macro %s must return a query's result, not %s", name, py.TypeName(answer))
	}
	return table.Records(), true, nil
}

// named returns a relation from the parts that a template gave, quoted as the project says.
func (c *Context) named(database, schema, identifier py.Value) dialect.Relation {
	return dialect.Relation{
		Database: cmp.Or(py.TextOf(database), c.env.workspace.Target.Database),
		Schema:   py.TextOf(schema), Identifier: py.TextOf(identifier), Quoted: c.env.quoting,
	}
}

func (c *Context) getRelation(args py.Args) (py.Value, error) {
	var database, schema, identifier py.Value
	if err := args.Unpack("get_relation", "database", &database, "schema", &schema, "identifier", &identifier); err != nil {
		return nil, err
	}
	wanted := c.named(database, schema, identifier)
	if wanted.Schema == "" || wanted.Identifier == "" {
		return nil, nil
	}
	defer c.resume(c.pause())
	found, exists, err := c.warehouse.Relation(wanted)
	if !exists || err != nil {
		return nil, err
	}
	return c.env.Relation(found), nil
}

// columnsOf returns the Column objects of a relation, and none if it does not exist.
func (c *Context) columnsOf(relation *Relation) ([]*Column, error) {
	answer, overridden, err := c.askOverride("get_columns_in_relation", relation)
	if err != nil {
		return nil, err
	}
	if overridden {
		return asColumns(answer)
	}
	var described []dialect.Column
	if relation.external != "" {
		described, err = ask(c, c.warehouse.Describe, "select * from "+relation.external)
	} else {
		described, err = ask(c, c.warehouse.Columns, relation.name)
	}
	columns := make([]*Column, len(described))
	for i, column := range described {
		columns[i] = c.env.Column(column)
	}
	return columns, err
}

func asColumns(answer py.Value) ([]*Column, error) {
	items, err := py.Collect(answer)
	columns := make([]*Column, len(items))
	for i, item := range items {
		var ok bool
		if columns[i], ok = item.(*Column); !ok {
			return nil, diag.Problemf("the macro get_columns_in_relation must return api.Column objects, not %s", py.TypeName(item))
		}
	}
	return columns, err
}

func (c *Context) getColumns(args py.Args) (py.Value, error) {
	given, err := relationArguments("get_columns_in_relation", args, "relation")
	if err != nil {
		return nil, err
	}
	columns, err := c.columnsOf(given[0])
	return py.ListOf(columns), err
}

// bothColumns returns the columns of the first relation in order, and those of the second by name.
func (c *Context) bothColumns(relations []*Relation) (first []*Column, second map[string]*Column, err error) {
	if first, err = c.columnsOf(relations[0]); err != nil {
		return nil, nil, err
	}
	others, err := c.columnsOf(relations[1])
	second = make(map[string]*Column, len(others))
	for _, column := range others {
		second[column.name] = column
	}
	return first, second, err
}

func (c *Context) missingColumns(args py.Args) (py.Value, error) {
	given, err := relationArguments("get_missing_columns", args, "from_relation", "to_relation")
	if err != nil {
		return nil, err
	}
	incoming, stored, err := c.bothColumns(given)
	return py.ListOf(slices.DeleteFunc(incoming, func(column *Column) bool { return stored[column.name] != nil })), err
}

func (c *Context) describeQuery(args py.Args) (py.Value, error) {
	var sql py.Value
	flatten := c.env.dialect.Adapter.FlattensStructs
	if err := args.Unpack("get_column_schema_from_query", "sql", &sql, "flatten?", &flatten); err != nil {
		return nil, err
	}
	described, err := ask(c, c.warehouse.Describe, py.Str(sql))
	var columns []*Column
	for _, column := range described {
		if flatten {
			columns = append(columns, c.env.Column(column).flattened()...)
		} else {
			columns = append(columns, c.env.Column(column))
		}
	}
	return py.ListOf(columns), err
}

func (c *Context) validSnapshotTarget(args py.Args) (py.Value, error) {
	var relation py.Value
	var renamed, strategy *py.Dict
	if err := args.Unpack("valid_snapshot_target", "relation", &relation, "column_names?", &renamed, "strategy?", &strategy); err != nil {
		return nil, err
	}
	given, err := relationArguments("valid_snapshot_target", py.Positional(relation), "relation")
	if err != nil {
		return nil, err
	}
	required := []string{"dbt_scd_id", "dbt_valid_from", "dbt_valid_to"}
	if strategy.Text("hard_deletes") == "new_record" {
		required = append(required, "dbt_is_deleted")
	}
	columns, err := c.columnsOf(given[0])
	for _, standard := range required {
		name := cmp.Or(renamed.Text(standard), standard)
		if err == nil && !slices.ContainsFunc(columns, func(column *Column) bool { return strings.EqualFold(column.name, name) }) {
			err = diag.Problemf("%s is not a snapshot: it has no column %s", given[0].render(), name)
		}
	}
	return nil, err
}

func (c *Context) listRelations(args py.Args) (py.Value, error) {
	var database, schema py.Value
	if err := args.Unpack("list_relations", "database", &database, "schema", &schema); err != nil {
		return nil, err
	}
	return c.relationsIn(c.named(database, schema, nil), c.warehouse.Relations)
}

func (c *Context) listSchemaRelations(args py.Args) (py.Value, error) {
	given, err := relationArguments("list_relations_without_caching", args, "schema_relation")
	if err != nil {
		return nil, err
	}
	return c.relationsIn(given[0].name.InSchema(), c.warehouse.RelationsNow)
}

func (c *Context) relationsIn(schema dialect.Relation, list func(dialect.Relation) ([]dialect.Relation, error)) (py.Value, error) {
	rows, overridden, err := c.askOverrideRows("list_relations_without_caching", c.env.Relation(schema))
	var names []dialect.Relation
	for _, row := range rows {
		names = append(names, dialect.Relation{
			Database: schema.Database, Schema: cmp.Or(row.Text("schema"), row.Text("schema_name")), Identifier: row.Text("name"),
			Kind: dialect.Kind(strings.ToLower(cmp.Or(row.Text("type"), row.Text("kind")))), Quoted: dialect.Parts{
				Database: schema.Quoted.Database, Schema: true, Identifier: true,
			},
		})
	}
	if !overridden {
		names, err = ask(c, list, schema)
	}
	relations := py.NewList()
	for _, name := range names {
		relations.Items = append(relations.Items, c.env.Relation(name))
	}
	return relations, err
}

func (c *Context) schemasIn(database py.Value) ([]string, error) {
	rows, overridden, err := c.askOverrideRows("list_schemas", database)
	if !overridden {
		wanted := c.named(database, nil, nil)
		// Callers may pass a name that they have already quoted.
		wanted.Quoted.Database = wanted.Quoted.Database && !strings.HasPrefix(wanted.Database, `"`)
		return ask(c, c.warehouse.Schemas, wanted)
	}
	var names []string
	for _, row := range rows {
		names = append(names, cmp.Or(row.Text("name"), row.Text(py.Str(row.Keys()[0]))))
	}
	return names, err
}

func (c *Context) listSchemas(args py.Args) (py.Value, error) {
	var database py.Value
	if err := args.Unpack("list_schemas", "database", &database); err != nil {
		return nil, err
	}
	names, err := c.schemasIn(database)
	return py.ListOf(names), err
}

func (c *Context) schemaExists(args py.Args) (py.Value, error) {
	var database, schema py.Value
	if err := args.Unpack("check_schema_exists", "database", &database, "schema", &schema); err != nil {
		return nil, err
	}
	names, err := c.schemasIn(database)
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, py.TextOf(schema)) }), err
}
