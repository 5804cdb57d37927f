package compiler

import (
	"cmp"
	"maps"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// nameExports works out where a saved query's exports would be stored.
func (l *loader) nameExports(d *draft) {
	for _, export := range dicts(d.node.Details.List("exports")) {
		settings := d.node.Config.Copy()
		settings.Update(export.Dict("unrendered_config"))
		if !settings.Bool("export_as") {
			l.fail(d, diag.Errorf(d.node.At, "export '%s' needs export_as", export.Text("name")).WithHint("set it to table or view under the export's config"))
		}
		exported := *d.node
		exported.Name = export.Text("name")
		l.generateNames(d, &exported, py.DictOf("database", settings.Value("database"), "alias", settings.Value("alias")))
		export.Set("config", py.DictOf(
			"export_as", settings.Value("export_as"),
			"schema_name", cmp.Or(settings.Text("schema_name"), settings.Text("schema"), exported.Relation.Schema),
			"alias", cmp.Or(settings.Text("alias"), exported.Relation.Identifier),
			"database", exported.Relation.Database))
	}
}

// dicts returns the dictionaries among values.
func dicts(values []py.Value) []*py.Dict {
	var found []*py.Dict
	for _, value := range values {
		if dict, ok := value.(*py.Dict); ok {
			found = append(found, dict)
		}
	}
	return found
}

// metricLinker ties metrics to the semantic models and metrics that they are made from.
type metricLinker struct {
	*loader
	// measures gives the semantic model that has each measure.
	measures map[string]*manifest.Node
	visited  map[*manifest.Node]bool
}

func (l *loader) linkSemanticLayer(drafts []*draft) {
	m := metricLinker{loader: l, measures: map[string]*manifest.Node{}, visited: map[*manifest.Node]bool{}}
	for _, d := range drafts {
		if d.node.Kind == manifest.SemanticModel && d.enabled() {
			m.addSemanticModel(d.node)
		}
	}
	for _, d := range drafts {
		if d.node.Kind == manifest.Metric && d.enabled() && !d.broken {
			m.linkMetric(d.node)
		}
	}
}

func (m metricLinker) addSemanticModel(node *manifest.Node) {
	for _, measure := range dicts(node.Details.List("measures")) {
		m.measures[measure.Text("name")] = node
	}
	if len(node.Parents) > 0 {
		node.Details.Set("node_relation", m.Manifest.Nodes[node.Parents[0]].SemanticRelation())
	}
}

// linkMetric sets a metric's parents, and returns every measure that goes into it.
func (m metricLinker) linkMetric(metric *manifest.Node) []py.Value {
	parameters := metric.Details.Dict("type_params")
	if m.visited[metric] {
		return parameters.List("input_measures")
	}
	m.visited[metric] = true
	conversion := parameters.Dict("conversion_type_params")
	var measures []py.Value
	for _, measure := range dicts([]py.Value{parameters.Value("measure"), conversion.Value("base_measure"), conversion.Value("conversion_measure")}) {
		measures = append(measures, measure)
		m.linkMeasure(metric, measure.Text("name"))
	}
	for _, input := range dicts(append([]py.Value{parameters.Value("numerator"), parameters.Value("denominator")}, parameters.List("metrics")...)) {
		if parent := m.resolve(metric, referenceTo(manifest.Metric, manifest.Ref{Name: input.Text("name")})); parent != nil {
			metric.Parents = append(metric.Parents, parent.ID)
			measures = append(measures, m.linkMetric(parent)...)
		}
	}
	metric.Parents = distinct(metric.Parents)
	inputs := py.NewList()
	for _, measure := range measures {
		if !slices.ContainsFunc(inputs.Items, func(known py.Value) bool { return py.Equal(known, measure) }) {
			inputs.Items = append(inputs.Items, measure)
		}
	}
	parameters.Set("input_measures", inputs)
	return inputs.Items
}

func (m metricLinker) linkMeasure(metric *manifest.Node, name string) {
	if model := m.measures[name]; model != nil {
		metric.Parents = append(metric.Parents, model.ID)
	} else if !m.mayBeUnread(name) {
		m.errs.Add(diag.Errorf(metric.At, "metric '%s' uses the measure '%s', which no enabled semantic model has", metric.Name, name).
			WithHint("add it to the measures of a semantic model").Suggest(name, maps.Keys(m.measures)))
	}
}
