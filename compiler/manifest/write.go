package manifest

import (
	"io"
	"maps"
	"slices"
)

// Section returns the key of manifest.json, and of `graph` in templates, that holds nodes of this kind.
func (k Kind) Section() string {
	switch k {
	case Source, Exposure, Metric, SemanticModel, UnitTest, Function:
		return string(k) + "s"
	case SavedQuery:
		return "saved_queries"
	}
	return "nodes"
}

// WriteJSON writes manifest.json, version 12, with every section sorted by id.
func (m *Manifest) WriteJSON(w io.Writer, metadata Metadata) error {
	nodes := make(map[string]*Node, len(m.Nodes)+len(m.Stranded))
	maps.Copy(nodes, m.Nodes)
	maps.Copy(nodes, m.Stranded)
	ids := slices.Sorted(maps.Keys(nodes))
	sections := map[string][]string{}
	children := make(map[string][]string, len(ids))
	members := map[string][]string{}
	for _, group := range m.Groups {
		members[group.Name] = nil
	}
	for _, id := range ids {
		node := nodes[id]
		sections[node.Kind.Section()] = append(sections[node.Kind.Section()], id)
		for _, parent := range node.Parents {
			children[parent] = append(children[parent], id)
		}
		if node.Group != "" {
			members[node.Group] = append(members[node.Group], id)
		}
	}

	var doc document
	doc.add(func(r *record) {
		r.json = append(r.json, '{')
		r.value("metadata", metadata.forManifest(m.Project))
		r.mapping("selectors", m.Selectors)
	})
	for _, kind := range []Kind{Model, Source, Exposure, Metric, SavedQuery, SemanticModel, UnitTest, Function} {
		doc.section(kind.Section(), sections[kind.Section()], described(nodes))
	}
	doc.section("macros", slices.Sorted(maps.Keys(m.Macros)), described(m.Macros))
	doc.section("docs", slices.Sorted(maps.Keys(m.Docs)), described(m.Docs))
	doc.section("groups", slices.Sorted(maps.Keys(m.Groups)), described(m.Groups))
	doc.section("disabled", slices.Sorted(maps.Keys(m.Disabled)), func(r *record, id string) {
		r.objects(id, len(m.Disabled[id]), func(i int) { m.Disabled[id][i].describe(r) })
	})
	doc.section("parent_map", ids, func(r *record, id string) { r.texts(id, slices.Sorted(slices.Values(nodes[id].Parents))) })
	doc.section("child_map", ids, func(r *record, id string) { r.texts(id, children[id]) })
	doc.section("group_map", slices.Sorted(maps.Keys(members)), func(r *record, name string) { r.texts(name, members[name]) })
	doc.literal("}\n")
	return doc.writeTo(w)
}

func described[T interface{ describe(*record) }](resources map[string]T) func(*record, string) {
	return func(r *record, id string) { r.object(id, func() { resources[id].describe(r) }) }
}
