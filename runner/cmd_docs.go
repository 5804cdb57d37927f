package runner

import (
	"context"
	"maps"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/artifact"
	"purlin/runner/warehouse"
)

// generateDocs compiles the project and writes catalog.json and the site.
func (in *invocation) generateDocs(ctx context.Context) error {
	nodes, err := in.selected(append(compilable(), manifest.Source)...)
	if err != nil {
		return err
	}
	if in.options.NoCompile {
		err = in.writeManifest()
	} else {
		compiled := slices.DeleteFunc(slices.Clone(nodes), func(node *manifest.Node) bool { return node.Kind == manifest.Source })
		err = in.execute(ctx, task{nodes: compiled, work: (*attempt).compileIfPossible, silent: true})
	}
	if err != nil {
		return err
	}
	var tables []*artifact.CatalogTable
	if !in.options.EmptyCatalog {
		if tables, err = in.catalog(ctx, nodes); err != nil {
			return err
		}
	}
	path := in.targetFile(artifact.CatalogFile)
	if err := artifact.WriteJSON(path, artifact.Catalog(in.project.Metadata(), tables)); err != nil {
		return err
	}
	in.sayf("Described %s in %s", diag.Counted(len(tables), "relation"), in.shownPath(path))
	return in.writeSite(tables)
}

// catalog describes the relations of the nodes that exist, with one query for each database.
func (in *invocation) catalog(ctx context.Context, nodes []*manifest.Node) ([]*artifact.CatalogTable, error) {
	d := in.project.Dialect
	nodes = slices.DeleteFunc(nodes, func(node *manifest.Node) bool { return node.Kind != manifest.Source && !in.hasRelation(node) })
	relations := map[string][]dialect.Relation{}
	for _, node := range nodes {
		database := d.Key(node.Relation).Database
		relations[database] = append(relations[database], node.Relation)
	}
	job, described := in.mainJob(ctx), map[dialect.Key]*warehouse.Description{}
	for _, inDatabase := range relations {
		found, err := job.DocsCatalog(inDatabase)
		if err = job.Finish(err); err != nil {
			return nil, err
		}
		maps.Copy(described, found)
	}
	var tables []*artifact.CatalogTable
	for _, node := range nodes {
		if description := described[d.Key(node.Relation)]; description != nil {
			tables = append(tables, &artifact.CatalogTable{Node: node, Description: description})
		}
	}
	return tables, nil
}
