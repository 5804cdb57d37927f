package materialize

import (
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/warehouse"
)

// Catalog describes the relations in some schemas of one database.
func (j *Job) Catalog(schemas []dialect.Relation) (map[dialect.Key]*warehouse.Description, error) {
	names := make([]string, len(schemas))
	for i, schema := range schemas {
		names[i] = j.dialect.Key(schema).Schema
	}
	result, err := j.query("dbt.get_catalog_sql", j.dialect.Key(schemas[0]).Database, names)
	if err != nil {
		return nil, err
	}
	return j.descriptions(result.Rows), nil
}

// DocsCatalog is Catalog for some relations of one database, by the project's own query if it has one.
func (j *Job) DocsCatalog(relations []dialect.Relation) (map[dialect.Key]*warehouse.Description, error) {
	var schemas []dialect.Relation
	stored, seen := py.NewList(), map[dialect.Key]bool{}
	for _, relation := range relations {
		key := j.dialect.Key(relation)
		stored.Items = append(stored.Items, j.value(dialect.Relation{Database: key.Database, Schema: key.Schema, Identifier: key.Identifier, Quoted: dialect.AllParts}))
		if key.Identifier = ""; !seen[key] {
			seen[key], schemas = true, append(schemas, relation.InSchema())
		}
	}
	if !j.overridden("get_catalog", "get_catalog_relations") {
		return j.Catalog(schemas)
	}
	answer, err := j.call("dbt._own_catalog", stored)
	if err != nil {
		return nil, err
	}
	lists, _ := py.Sequence(answer)
	rows := make([][]py.Value, len(lists))
	for i, list := range lists {
		rows[i], _ = py.Sequence(list)
	}
	return j.descriptions(rows), nil
}

// descriptions reads the rows of get_catalog_sql.
func (j *Job) descriptions(rows [][]py.Value) map[dialect.Key]*warehouse.Description {
	described := map[dialect.Key]*warehouse.Description{}
	for _, row := range rows {
		var relation warehouse.Description
		var column warehouse.ColumnDescription
		scanTexts(row, &relation.Database, &relation.Schema, &relation.Name, &relation.Type, &relation.Comment, &relation.Owner,
			&column.Name, &column.Type, &column.Comment)
		key := j.dialect.Key(dialect.Relation{Database: relation.Database, Schema: relation.Schema, Identifier: relation.Name, Quoted: dialect.AllParts})
		if described[key] == nil {
			described[key] = &relation
		}
		described[key].Columns = append(described[key].Columns, column)
	}
	return described
}

// scanTexts leaves a text empty where the row has NULL, or has ended.
func scanTexts(row []py.Value, texts ...*string) {
	for i, cell := range row[:min(len(row), len(texts))] {
		if cell != nil {
			*texts[i] = py.Str(cell)
		}
	}
}

// ColumnsOf returns the columns that a ref() or source() of a node would have, and none if it is not built.
func (j *Job) ColumnsOf(input *manifest.Node) ([]dialect.Column, error) {
	env := j.run.Project.Env
	if input.Ephemeral() {
		compiled, err := j.run.Project.Compile(j.ctx, input, j, j.options)
		if err != nil {
			return nil, err
		}
		return j.Describe(compiled.Code)
	}
	if input.Kind == manifest.Source {
		relation, err := env.NodeRelation(input)
		if err != nil {
			return nil, err
		}
		return j.Describe("select * from " + relation.String())
	}
	if env.Defer != nil {
		if other, deferred, err := env.Defer(input, j); err != nil {
			return nil, err
		} else if deferred {
			return j.Columns(other)
		}
	}
	return j.Columns(input.Relation)
}
