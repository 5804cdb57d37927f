package manifest

import (
	"slices"

	"purlin/compiler/py"
)

// legacyTimeSpine is the model that serves as the time spine without being declared one.
const legacyTimeSpine = "metricflow_time_spine"

// Semantic returns the document of semantic_manifest.json, which MetricFlow reads.
func (m *Manifest) Semantic() *py.Dict {
	lists := map[Kind]*py.List{SemanticModel: py.NewList(), Metric: py.NewList(), SavedQuery: py.NewList()}
	spines, legacy := py.NewList(), py.NewList()
	var ids []string
	for id, n := range m.Nodes {
		if lists[n.Kind] != nil || n.Details.Has("time_spine") || n.Name == legacyTimeSpine {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		switch n := m.Nodes[id]; {
		case lists[n.Kind] != nil:
			lists[n.Kind].Items = append(lists[n.Kind].Items, n.Dict())
		case n.Kind == Model && n.Details.Dict("time_spine") != nil:
			spines.Items = append(spines.Items, n.timeSpine())
		case n.Kind == Model && n.Name == legacyTimeSpine:
			legacy.Items = append(legacy.Items, py.DictOf("location", n.RelationName, "column_name", "date_day", "grain", "day"))
		}
	}
	return py.DictOf(
		"semantic_models", lists[SemanticModel], "metrics", lists[Metric], "saved_queries", lists[SavedQuery],
		"project_configuration", py.DictOf("time_spines", spines, "time_spine_table_configurations", legacy),
	)
}

func (n *Node) timeSpine() *py.Dict {
	declared := n.Details.Dict("time_spine")
	primary := py.DictOf("name", declared.Text("standard_granularity_column"))
	for _, column := range n.Columns {
		if column.Name == primary.Text("name") {
			primary.Set("time_granularity", column.Granularity)
		}
	}
	return py.DictOf("node_relation", n.SemanticRelation(), "primary_column", primary, "custom_granularities", declared.Value("custom_granularities"))
}

// SemanticRelation returns where a model is stored, as the semantic layer has it.
func (n *Node) SemanticRelation() *py.Dict {
	return py.DictOf("alias", n.Relation.Identifier, "schema_name", n.Relation.Schema, "database", n.Relation.Database, "relation_name", n.RelationName)
}
