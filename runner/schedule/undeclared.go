package schedule

import (
	"slices"
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// undeclared is what a node or macro seems to read without ref().
type undeclared struct {
	// nodes are those of the run that it names.
	nodes []*manifest.Node
	// some is set if there are such nodes, or if it may read some that only running it would show.
	some bool
}

func (u *undeclared) add(more undeclared) {
	u.some = u.some || more.some
	u.nodes = append(u.nodes, more.nodes...)
}

// undeclaredReads finds them in the text of templates, since the order is needed before anything is compiled.
// A wrong guess costs only the head start of the longest path.
type undeclaredReads struct {
	manifest *manifest.Manifest
	dialect  *dialect.Dialect
	// byName and byRelation have the nodes of the run that have a relation. Names are in lower case.
	byName     map[string][]*manifest.Node
	byRelation map[dialect.Key]*manifest.Node
	// known has, by id, the answers for nodes and macros.
	known map[string]undeclared
}

func newUndeclaredReads(m *manifest.Manifest, d *dialect.Dialect, nodes []*manifest.Node) *undeclaredReads {
	r := &undeclaredReads{m, d, map[string][]*manifest.Node{}, map[dialect.Key]*manifest.Node{}, map[string]undeclared{}}
	for _, node := range nodes {
		if node.HasObject() {
			name := strings.ToLower(node.Relation.Identifier)
			r.byName[name], r.byRelation[d.Key(node.Relation)] = append(r.byName[name], node), node
		}
	}
	return r
}

func (r *undeclaredReads) of(node *manifest.Node) undeclared {
	found, known := r.known[node.ID]
	if known || node.Kind == manifest.UnitTest {
		return found
	}
	found = r.inText(node.RawCode)
	for _, hook := range slices.Concat(node.Config.Hooks("pre-hook"), node.Config.Hooks("post-hook")) {
		found.add(r.inText(hook.SQL))
	}
	for _, id := range node.Macros {
		found.add(r.inMacro(id))
	}
	for _, id := range node.Parents {
		found.add(r.through(r.manifest.Nodes[id]))
	}
	found.nodes = slices.DeleteFunc(found.nodes, func(other *manifest.Node) bool { return other == node || slices.Contains(node.Parents, other.ID) })
	found.some = found.some || len(found.nodes) > 0
	r.known[node.ID] = found
	return found
}

// through returns what is read by way of a parent: the node that a source stands for, or whatever a view reads.
func (r *undeclaredReads) through(parent *manifest.Node) undeclared {
	if parent.Kind == manifest.Source {
		if built := r.byRelation[r.dialect.Key(parent.Relation)]; built != nil {
			return undeclared{nodes: []*manifest.Node{built}}
		}
	}
	if parent.IsQuery() {
		return undeclared{some: r.of(parent).some}
	}
	return undeclared{}
}

// inMacro covers a macro and those that it calls. Built-in ones read only what they are given.
func (r *undeclaredReads) inMacro(id string) undeclared {
	found, known := r.known[id]
	macro := r.manifest.Macros[id]
	if known || macro == nil || macro.IsBuiltIn() {
		return found
	}
	found = r.inText(macro.SQL)
	r.known[id] = found // Macros may call each other in a circle.
	for _, called := range macro.Macros {
		found.add(r.inMacro(called))
	}
	slices.SortFunc(found.nodes, func(a, b *manifest.Node) int { return strings.Compare(a.ID, b.ID) })
	found.nodes = slices.Compact(found.nodes)
	r.known[id] = found
	return found
}

func (r *undeclaredReads) inText(template string) undeclared {
	var found undeclared
	mentioned := mentionsIn(template)
	found.some = mentioned.looksUp
	for name := range mentioned.names {
		for _, node := range r.byName[name.identifier] {
			if name.mayBeIn(strings.ToLower(node.Relation.Schema)) {
				found.nodes = append(found.nodes, node)
			}
		}
	}
	return found
}
