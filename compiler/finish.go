package compiler

import (
	"cmp"
	"slices"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/manifest"
	"purlin/compiler/properties"
	"purlin/compiler/py"
)

// finish completes all of a node that does not depend on other nodes.
func (l *loader) finish(d *draft) {
	if d.node == nil {
		return
	}
	if d.entry != nil {
		l.adopt(d)
	}
	l.configure(d)
	switch d.node.Kind {
	case manifest.Source:
		l.finishSource(d)
	case manifest.Exposure, manifest.Metric, manifest.SemanticModel:
	case manifest.SavedQuery:
		l.nameExports(d)
	default:
		l.name(d)
		l.captureHooks(d)
	}
	if d.entry != nil {
		l.document(d)
	}
	if d.enabled() && !d.broken {
		l.fail(d, config.Check(d.node))
		l.checkDefinition(d)
	}
}

// adopt takes over what an entry says about a node's identity and dependencies.
func (l *loader) adopt(d *draft) {
	node, e := d.node, d.entry
	node.LoadedAt = l.invocation.StartedAt
	if e.Node == nil || e.Kind == manifest.Snapshot {
		node.PatchPath = patchPath(e)
	}
	if e.Node != nil && e.Kind == manifest.Snapshot {
		node.Language, node.Checksum = "sql", l.fileChecksum(e.File)
		l.start(d)
	}
	if e.Version != nil {
		label := "v" + py.Str(e.Version)
		node.ID = "model." + node.Package + "." + e.Name + "." + label
		node.FQN = append(node.FQN[:len(node.FQN)-1], e.Name, label)
		node.Name, node.Version, node.LatestVersion = e.Name, e.Version, e.LatestVersion
	}
	node.Details, node.DeprecationDate = cmp.Or(e.Details, node.Details), e.DeprecationDate
	for _, call := range e.Reads {
		d.absorb(l.captureCall(d, call))
	}
}

// configure merges a node's config, and copies out the settings that nodes also have as fields.
func (l *loader) configure(d *draft) {
	node := d.node
	var written config.Layer
	if d.entry != nil {
		written = d.entry.Config
	}
	if node.Kind == manifest.Model && node.Language == "python" {
		values := py.DictOf("materialized", "table")
		values.Update(written.Values)
		written.Values = values
	}
	l.fail(d, l.configs.Apply(node, written, d.calls))
	if node.Declared != nil {
		configureDeclared(node)
	}
	node.Tags = distinct(append(node.Tags, node.Config.Strings("tags")...))
	node.Group = node.Config.Text("group")
	if meta := node.Config.Dict.Dict("meta"); node.Meta == nil {
		node.Meta = meta
	} else {
		node.Meta.Update(meta)
	}
	if node.Kind == manifest.Exposure || node.Kind == manifest.SavedQuery {
		slices.Sort(node.Tags)
	}
	if node.Kind == manifest.Exposure {
		node.Config = node.Config.With("tags", py.ListOf(node.Tags)).With("meta", node.Meta)
	}
}

// name asks the generate_*_name macros where a node is stored.
func (l *loader) name(d *draft) {
	node := d.node
	l.generateNames(d, node, node.Config.Dict)
	if node.Kind == manifest.Snapshot {
		node.Relation.Database = cmp.Or(node.Config.Text("target_database"), node.Relation.Database)
		node.Relation.Schema = cmp.Or(node.Config.Text("target_schema"), node.Relation.Schema)
	}
	if node.HasObject() || node.Kind == manifest.Test && l.storesFailures(node) {
		node.RelationName = l.Dialect.Render(node.Relation)
	}
}

// generateNames names one part after another, so that each macro sees the answers before it.
func (l *loader) generateNames(d *draft, node *manifest.Node, custom *py.Dict) {
	for _, part := range []struct {
		component string
		name      *string
	}{{"database", &node.Relation.Database}, {"schema", &node.Relation.Schema}, {"alias", &node.Relation.Identifier}} {
		name, err := l.Env.Name(l.ctx, node, part.component, custom.Value(part.component))
		if err != nil {
			l.fail(d, err)
			return
		}
		*part.name = name
	}
}

func (l *loader) storesFailures(test *manifest.Node) bool {
	if store, isSet := test.Config.Value("store_failures").(bool); isSet {
		return store
	}
	return l.invocation.Args.Bool("store_failures")
}

func (l *loader) finishSource(d *draft) {
	node, source := d.node, d.node.Source
	quoting := node.Details.Dict("quoting")
	node.Relation.Database = cmp.Or(node.Relation.Database, l.Workspace.Target.Database)
	// As in dbt, the project's quoting shows in a source's relation_name, but not in what source() gives.
	node.Relation.Quoted = dbt.WithQuoting(l.quoting(), quoting)
	if relation, err := l.Env.NodeRelation(node); err == nil {
		node.RelationName = relation.String()
	} else {
		l.fail(d, err)
	}
	node.Relation.Quoted = dbt.WithQuoting(l.Dialect.DefaultQuoting, quoting)
	source.LoadedAtField, source.LoadedAtQuery = node.Config.Text("loaded_at_field"), node.Config.Text("loaded_at_query")
	if freshness := node.Config.Dict.Dict("freshness"); properties.HasThreshold(freshness) {
		source.Freshness = freshness
	}
	// dbt lists these in their normal form, and state:modified compares with its manifests.
	for _, key := range []string{"loaded_at_field", "loaded_at_query", "freshness"} {
		if key != "freshness" || d.entry.Config.Values.Has(key) {
			node.UnrenderedConfig.Set(key, node.Config.Value(key))
		}
	}
}

// document gives a node its entry's description, columns and constraints.
func (l *loader) document(d *draft) {
	node, e := d.node, d.entry
	describe := l.describe
	if !d.enabled() {
		describe = asWritten
	}
	node.Description, node.DocBlocks = describe(node.Package, e.Description)
	if node.Source != nil {
		node.Source.SourceDescription, _ = describe(node.Package, e.SourceDescription)
	}
	node.Constraints = slices.Clone(e.Constraints)
	l.captureForeignKeys(d, node.Constraints)
	node.Columns = make([]*manifest.Column, len(e.Columns))
	for i, written := range e.Columns {
		column := written.Column
		column.Description, column.DocBlocks = describe(node.Package, written.Text)
		column.Constraints = slices.Clone(column.Constraints)
		l.captureForeignKeys(d, column.Constraints)
		node.Columns[i] = &column
	}
	if hasContract(node) {
		node.ContractChecksum = properties.ContractChecksum(node)
	}
}
