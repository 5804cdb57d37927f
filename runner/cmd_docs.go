package runner

import (
	"context"
	"io"
	"maps"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/artifact"
	"purlin/runner/site"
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

// staticSiteFile is what dbt's --static writes, and what jobs that publish the site copy.
const staticSiteFile = "static_index.html"

func (in *invocation) writeSite(tables []*artifact.CatalogTable) error {
	lastRun, err := artifact.ReadTimeline(in.targetFile(artifact.TimelineFile))
	if err != nil {
		return diag.Errorf(diag.Position{File: in.shownPath(in.targetFile(artifact.TimelineFile))}, "cannot read the last run: %v", err).WithHint("delete the file")
	}
	page, err := site.Render(in.project, tables, lastRun)
	if err != nil {
		return err
	}
	names := []string{site.File}
	if in.options.Static {
		names = append(names, staticSiteFile)
	}
	for _, name := range names {
		if err := artifact.Write(in.targetFile(name), func(w io.Writer) error {
			_, err := io.WriteString(w, page)
			return err
		}); err != nil {
			return err
		}
	}
	in.sayf("Wrote the site to %s: open that file, or run purlin docs serve", in.shownPath(in.targetFile(site.File)))
	return nil
}
