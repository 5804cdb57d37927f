package artifact

import (
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/warehouse"
)

// CatalogTable is a node's relation as the warehouse has it.
type CatalogTable struct {
	Node *manifest.Node
	*warehouse.Description
}

// Catalog returns the document of catalog.json.
func Catalog(metadata manifest.Metadata, tables []*CatalogTable) *py.Dict {
	nodes, sources := py.NewDict(), py.NewDict()
	for _, table := range tables {
		columns := py.NewDict()
		for i, column := range table.Columns {
			columns.Set(column.Name, py.DictOf("type", column.Type, "index", int64(i+1), "name", column.Name, "comment", py.OrNone(column.Comment)))
		}
		section := nodes
		if table.Node.Kind == manifest.Source {
			section = sources
		}
		section.Set(table.Node.ID, py.DictOf(
			"metadata", py.DictOf(
				"type", table.Type, "schema", table.Schema, "name", table.Name, "database", table.Database,
				"comment", py.OrNone(table.Comment), "owner", py.OrNone(table.Owner),
			),
			"columns", columns,
			"stats", py.DictOf("has_stats", py.DictOf(
				"id", "has_stats", "label", "Has Stats?", "value", false, "include", false, "description", "Whether the table has statistics",
			)),
			"unique_id", table.Node.ID,
		))
	}
	return py.DictOf("metadata", metadata.Dict(schemas+"catalog/v1.json"), "nodes", nodes, "sources", sources, "errors", nil)
}
