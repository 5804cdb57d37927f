package manifest

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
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
	nodes := slices.AppendSeq(slices.Collect(maps.Values(m.Nodes)), maps.Values(m.Stranded))
	slices.SortFunc(nodes, func(a, b *Node) int { return strings.Compare(a.ID, b.ID) })
	sections := map[string][]*Node{}
	for _, node := range nodes {
		sections[node.Kind.Section()] = append(sections[node.Kind.Section()], node)
	}

	doc := &document{}
	doc.add(func(r *record) {
		r.json = append(r.json, '{')
		r.value("metadata", metadata.forManifest(m.Project))
		r.mapping("selectors", m.Selectors)
	})
	for _, kind := range []Kind{Model, Source, Exposure, Metric, SavedQuery, SemanticModel, UnitTest, Function} {
		addSection(doc, kind.Section(), sections[kind.Section()], func(r *record, n *Node) { r.object(n.ID, func() { n.describe(r) }) })
	}
	addResources(doc, "macros", m.Macros)
	addResources(doc, "docs", m.Docs)
	addResources(doc, "groups", m.Groups)
	addSection(doc, "disabled", slices.Sorted(maps.Keys(m.Disabled)), func(r *record, id string) {
		r.objects(id, len(m.Disabled[id]), func(i int) { m.Disabled[id][i].describe(r) })
	})
	m.addMaps(doc, nodes)
	doc.literal("}\n")
	return doc.writeTo(w)
}

func addResources[T interface{ describe(*record) }](doc *document, name string, resources map[string]T) {
	addSection(doc, name, slices.Sorted(maps.Keys(resources)), func(r *record, id string) { r.object(id, func() { resources[id].describe(r) }) })
}

// addMaps adds the sections that list each node's parents and children, and each group's members.
func (m *Manifest) addMaps(doc *document, nodes []*Node) {
	children := sync.OnceValue(func() map[string][]string { return childrenOf(nodes) })
	members := map[string][]string{}
	for _, group := range m.Groups {
		members[group.Name] = nil
	}
	for _, node := range nodes {
		if node.Group != "" {
			members[node.Group] = append(members[node.Group], node.ID)
		}
	}
	addSection(doc, "parent_map", nodes, func(r *record, n *Node) { r.texts(n.ID, sorted(n.Parents)) })
	addSection(doc, "child_map", nodes, func(r *record, n *Node) { r.texts(n.ID, children()[n.ID]) })
	addSection(doc, "group_map", slices.Sorted(maps.Keys(members)), func(r *record, name string) { r.texts(name, members[name]) })
}

func childrenOf(nodes []*Node) map[string][]string {
	children := map[string][]string{}
	for _, node := range nodes {
		for _, parent := range node.Parents {
			children[parent] = append(children[parent], node.ID)
		}
	}
	return children
}

func sorted(ids []string) []string {
	if slices.IsSorted(ids) {
		return ids
	}
	return slices.Sorted(slices.Values(ids))
}
