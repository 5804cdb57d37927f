package manifest

import (
	"time"

	"purlin/compiler/py"
)

// Dict returns the node as manifest.json has it, which is also what templates see. The caller may change it.
func (n *Node) Dict() *py.Dict { return asDict(n.describe) }

// ParsedDict is Dict as it was after loading. It is safe while another goroutine sets Compiled.
func (n *Node) ParsedDict() *py.Dict { return n.ParsedFields(nil) }

// ParsedFields is ParsedDict with only the fields that are wanted.
func (n *Node) ParsedFields(wanted func(field string) bool) *py.Dict {
	return asDict(func(r *record) {
		r.asParsed, r.wanted = true, wanted
		n.describe(r)
	})
}

func (r *record) compiled(n *Node) *Compiled {
	if r.asParsed {
		return nil
	}
	return n.Compiled
}

func (n *Node) describe(r *record) {
	r.identity(n.Name, string(n.Kind), n.Package, n.Path, n.OriginalPath, n.ID)
	r.texts("fqn", n.FQN)
	if n.Kind == SemanticModel || n.Kind == SavedQuery {
		r.optional("description", n.Description)
	} else {
		r.text("description", n.Description)
	}
	r.config(n.Config.Dict)
	r.createdAt(n.LoadedAt)
	switch n.Kind {
	case Source:
		n.describeSource(r)
	case UnitTest:
		n.describeUnitTest(r)
	case Exposure, Metric, SemanticModel, SavedQuery:
		n.describeConsumer(r)
	default:
		n.describeBuildable(r)
	}
	r.fields(n.Details)
}

func (r *record) identity(name, kind, pkg, path, originalPath, id string) {
	r.text("name", name)
	r.text("resource_type", kind)
	r.text("package_name", pkg)
	r.text("path", path)
	r.text("original_file_path", originalPath)
	r.text("unique_id", id)
}

func (r *record) createdAt(at time.Time) { r.value("created_at", float64(at.UnixMicro())/1e6) }

// describeRelation writes what sources share with the nodes that are built.
func (n *Node) describeRelation(r *record) {
	r.optional("database", n.Relation.Database)
	r.text("schema", n.Relation.Schema)
	r.optional("relation_name", n.RelationName)
	r.texts("tags", n.Tags)
	r.mapping("meta", n.Meta)
	r.object("columns", func() {
		for _, column := range n.Columns {
			r.object(column.Name, func() { n.describeColumn(r, column) })
		}
	})
	r.optional("patch_path", n.PatchPath)
	r.mapping("unrendered_config", n.UnrenderedConfig)
	r.texts("doc_blocks", n.DocBlocks)
}

func (n *Node) describeColumn(r *record, column *Column) {
	r.text("name", column.Name)
	r.text("description", column.Description)
	r.mapping("meta", column.Meta)
	r.optional("data_type", column.DataType)
	r.objects("constraints", len(column.Constraints), func(i int) { n.describeConstraint(r, column.Constraints[i]) })
	if column.Quote == nil {
		r.value("quote", nil)
	} else {
		r.value("quote", *column.Quote)
	}
	r.object("config", func() {
		r.mapping("meta", column.Meta)
		r.texts("tags", column.Tags)
	})
	r.texts("tags", column.Tags)
	r.optional("granularity", column.Granularity)
	r.texts("doc_blocks", column.DocBlocks)
	r.fields(column.Extra)
}

func (n *Node) describeConstraint(r *record, constraint Constraint) {
	r.text("type", constraint.Type)
	r.optional("name", constraint.Name)
	r.optional("expression", constraint.Expression)
	r.value("warn_unenforced", constraint.WarnUnenforced)
	r.value("warn_unsupported", constraint.WarnUnsupported)
	if r.compiled(n) == nil {
		r.optional("to", constraint.WrittenTo)
	} else {
		r.optional("to", constraint.To)
	}
	r.texts("to_columns", constraint.ToColumns)
}

func (n *Node) describeSource(r *record) {
	n.describeRelation(r)
	r.text("identifier", n.Relation.Identifier)
	r.text("source_name", n.Source.SourceName)
	r.text("source_description", n.Source.SourceDescription)
	r.mapping("source_meta", n.Source.SourceMeta)
	r.text("loader", n.Source.Loader)
	r.optional("loaded_at_field", n.Source.LoadedAtField)
	r.optional("loaded_at_query", n.Source.LoadedAtQuery)
	r.value("freshness", n.Config.Value("freshness"))
}

func (n *Node) describeUnitTest(r *record) {
	n.describeDependencies(r)
	r.optional("checksum", n.Checksum.Sum)
	r.optional("schema", n.Relation.Schema)
	r.value("version", n.Version)
}

// describeConsumer writes a node that reads the graph and builds nothing.
func (n *Node) describeConsumer(r *record) {
	r.mapping("unrendered_config", n.UnrenderedConfig)
	n.describeDependencies(r)
	n.describeRefs(r)
	if n.Kind != Exposure {
		r.optional("group", n.Group)
	}
	if n.Kind != SemanticModel {
		r.texts("tags", n.Tags)
	}
	if n.Kind == Exposure || n.Kind == Metric {
		r.mapping("meta", n.Meta)
		n.describeSourcesAndMetrics(r)
	}
}

func (n *Node) describeBuildable(r *record) {
	n.describeRelation(r)
	r.text("alias", n.Relation.Identifier)
	r.object("checksum", func() {
		r.text("name", n.Checksum.Name)
		r.text("checksum", n.Checksum.Sum)
	})
	r.optional("group", n.Group)
	r.docs(n.Config.Dict.Dict("docs"))
	r.text("raw_code", n.RawCode)
	n.describeDependencies(r)
	compiled := Compiled{}
	if r.compiled(n) != nil {
		compiled = *n.Compiled
	}
	r.optional("build_path", compiled.BuildPath)
	if n.Kind == Seed {
		return
	}
	r.optional("compiled_path", compiled.Path)
	n.describeCode(r)
	switch {
	case n.Kind == Model:
		n.describeModel(r)
	case n.Generic != nil:
		n.Generic.describe(r)
	}
}

func (r *record) docs(docs *py.Dict) {
	r.object("docs", func() {
		r.value("show", !docs.Has("show") || docs.Bool("show"))
		r.value("node_color", docs.Value("node_color"))
	})
}

func (n *Node) describeCode(r *record) {
	r.text("language", n.Language)
	n.describeRefs(r)
	n.describeSourcesAndMetrics(r)
	r.list("functions", callArguments(n.Functions))
	r.object("contract", func() {
		contract := n.Config.Dict.Dict("contract")
		r.value("enforced", contract.Bool("enforced"))
		r.value("alias_types", !contract.Has("alias_types") || contract.Bool("alias_types"))
		r.optional("checksum", n.ContractChecksum)
	})
	if r.compiled(n) == nil {
		return
	}
	r.value("compiled", true)
	r.text("compiled_code", n.Compiled.Code)
	r.value("extra_ctes_injected", true)
	r.objects("extra_ctes", len(n.Compiled.CTEs), func(i int) {
		r.text("id", n.Compiled.CTEs[i].ID)
		r.text("sql", n.Compiled.CTEs[i].SQL)
	})
}

func (n *Node) describeDependencies(r *record) {
	r.object("depends_on", func() {
		r.texts("macros", n.Macros)
		if n.Kind != Seed {
			r.texts("nodes", n.Parents)
		}
	})
}

func (n *Node) describeRefs(r *record) {
	r.objects("refs", len(n.Refs), func(i int) {
		r.text("name", n.Refs[i].Name)
		r.optional("package", n.Refs[i].Package)
		r.value("version", n.Refs[i].Version)
	})
}

func (n *Node) describeSourcesAndMetrics(r *record) {
	var sources []py.Value
	for _, source := range n.Sources {
		sources = append(sources, py.NewList(source.Source, source.Table))
	}
	r.list("sources", sources)
	r.list("metrics", callArguments(n.Metrics))
}

// callArguments lists calls as [name] or [package, name].
func callArguments(calls []Ref) (list []py.Value) {
	for _, call := range calls {
		arguments := py.NewList(call.Name)
		if call.Package != "" {
			arguments = py.NewList(call.Package, call.Name)
		}
		list = append(list, arguments)
	}
	return list
}

func (n *Node) describeModel(r *record) {
	r.text("access", n.Config.Text("access"))
	r.objects("constraints", len(n.Constraints), func(i int) {
		n.describeConstraint(r, n.Constraints[i])
		r.texts("columns", n.Constraints[i].Columns)
	})
	r.value("version", n.Version)
	r.value("latest_version", n.LatestVersion)
	if n.DeprecationDate.IsZero() {
		r.value("deprecation_date", nil)
	} else {
		r.text("deprecation_date", n.DeprecationDate.Format("2006-01-02T15:04:05.999999-07:00"))
	}
	r.texts("primary_key", n.PrimaryKey)
	if !n.Details.Has("time_spine") {
		r.value("time_spine", nil)
	}
}

func (t *GenericTest) describe(r *record) {
	r.optional("column_name", t.ColumnName)
	r.text("file_key_name", t.FileKey)
	r.optional("attached_node", t.AttachedNode)
	r.object("test_metadata", func() {
		r.text("name", t.Name)
		r.mapping("kwargs", t.Kwargs)
		r.optional("namespace", t.Namespace)
	})
}

// Dict returns the macro as manifest.json has it.
func (m *Macro) Dict() *py.Dict { return asDict(m.describe) }

func (m *Macro) describe(r *record) {
	r.identity(m.Name, "macro", m.Package, m.Path, m.OriginalPath, m.ID)
	r.text("macro_sql", m.SQL)
	r.object("depends_on", func() { r.texts("macros", m.Macros) })
	r.text("description", m.Description)
	r.mapping("meta", m.Meta)
	r.docs(m.Docs)
	r.optional("patch_path", m.PatchPath)
	r.objects("arguments", len(m.Arguments), func(i int) {
		r.text("name", m.Arguments[i].Name)
		r.optional("type", m.Arguments[i].Type)
		r.text("description", m.Arguments[i].Description)
	})
	r.createdAt(m.LoadedAt)
	if m.Languages == nil {
		r.value("supported_languages", nil)
	} else {
		r.texts("supported_languages", m.Languages)
	}
}

func (d *Doc) describe(r *record) {
	r.identity(d.Name, "doc", d.Package, d.Path, d.OriginalPath, d.ID)
	r.text("block_contents", d.Contents)
}

// Dict returns the group as manifest.json has it.
func (g *Group) Dict() *py.Dict { return asDict(g.describe) }

func (g *Group) describe(r *record) {
	r.identity(g.Name, "group", g.Package, g.Path, g.OriginalPath, g.ID)
	r.mapping("owner", g.Owner)
	r.optional("description", g.Description)
	r.mapping("config", g.Config.Dict)
}
