package compiler

import (
	"errors"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/dag"
)

// register puts finished nodes into the manifest and makes their names known.
func (l *loader) register(drafts []*draft) {
	for _, d := range drafts {
		node := d.node
		first := l.Manifest.Nodes[node.ID]
		switch {
		case !d.enabled():
			l.Manifest.Disabled[node.ID] = append(l.Manifest.Disabled[node.ID], node)
		case first == nil:
			l.Manifest.Nodes[node.ID] = node
			if d.template != nil {
				l.templates[node.ID] = d.template
			}
			if d.declaration != nil {
				l.declarations[node.ID] = d.declaration
			}
		case d.broken:
			// Its code may be what disables it.
			continue
		default:
			l.fail(d, duplicate(string(node.Kind), node.Name, first.At, node.At))
			continue
		}
		l.names.add(node)
	}
}

// link resolves what each node reads into its parents.
func (l *loader) link(drafts []*draft) {
	stranded := parallel.Gather(l.ctx, drafts, func(d *draft) []*manifest.Node {
		if l.Manifest.Nodes[d.node.ID] != d.node {
			return nil
		}
		l.linkForeignKeys(d)
		if !l.linkNode(d.node) && d.node.Kind == manifest.Test {
			return []*manifest.Node{d.node}
		}
		return nil
	})
	for _, test := range stranded {
		l.strand(test)
	}
	l.linkSemanticLayer(drafts)
}

func (l *loader) buildGraph() {
	parents := make(map[string][]string, len(l.Manifest.Nodes))
	for id, node := range l.Manifest.Nodes {
		parents[id] = node.Parents
	}
	var err error
	l.Graph, err = dag.New(parents)
	if cycle, ok := errors.AsType[*dag.CycleError](err); ok {
		err = l.explainCycle(cycle)
	}
	l.errs.Add(err)
}

func references(node *manifest.Node) []reference {
	all := make([]reference, 0, len(node.Sources)+len(node.Refs))
	for _, source := range node.Sources {
		all = append(all, sourceTo(source))
	}
	for _, ref := range node.Refs {
		all = append(all, refTo(ref))
	}
	for _, metric := range node.Metrics {
		all = append(all, referenceTo(manifest.Metric, metric))
	}
	for _, function := range node.Functions {
		all = append(all, referenceTo(manifest.Function, function))
	}
	return all
}

// linkNode sets a node's parents, and reports whether all of them are there.
func (l *loader) linkNode(node *manifest.Node) bool {
	complete := true
	for _, r := range references(node) {
		if parent := l.resolve(node, r); parent != nil {
			node.Parents = append(node.Parents, parent.ID)
			l.checkAccess(node, parent, r)
			l.warnOfDeprecatedParent(node, parent, r)
		} else {
			complete = false
		}
	}
	node.Parents = distinct(node.Parents)
	return complete
}

// resolve returns the node that r names. If there is none, that is an error, or for a test at most a warning.
func (l *loader) resolve(from *manifest.Node, r reference) *manifest.Node {
	result := l.names.find(from, r)
	isTest := from.Kind == manifest.Test && result.rivals == nil
	switch {
	case result.node != nil || isTest && result.disabled != nil:
	case isTest:
		l.warnings.Add(l.names.explain(from, r, result, l.suggestions.Take()).Named("NodeNotFoundOrDisabled"))
	case !l.mayBeUnread(r.lastPart()):
		l.errs.Add(l.names.explain(from, r, result, l.suggestions.Take()))
	}
	return result.node
}

func (l *loader) strand(test *manifest.Node) {
	test.Config = test.Config.With("enabled", false)
	delete(l.Manifest.Nodes, test.ID)
	l.Manifest.Stranded[test.ID] = test
}

func (l *loader) checkAccess(node, parent *manifest.Node, r reference) {
	access := parent.Config.Text("access")
	if parent.Kind != manifest.Model || access == "public" || node.Kind == manifest.InlineQuery {
		return
	}
	switch {
	case node.Package != parent.Package && l.pkg(parent.Package).RestrictAccess:
		l.errs.Add(diag.Errorf(r.placeIn(node), "%s '%s' cannot read '%s', which is %s in package '%s'", node.Kind, node.Name, parent.Name, access, parent.Package).
			WithHint("that package restricts access to its public models"))
	case access == "private" && (node.Group == "" || node.Group != parent.Group):
		l.errs.Add(diag.Errorf(r.placeIn(node), "%s '%s' cannot read '%s', which is private to the group '%s'", node.Kind, node.Name, parent.Name, parent.Group).
			WithHint("put both in one group, or make '%s' protected", parent.Name))
	}
}

// explainCycle places a cycle at the call by which its first node reads the second.
func (l *loader) explainCycle(cycle *dag.CycleError) error {
	node := l.Manifest.Nodes[cycle.Path[0]]
	at := node.At
	for _, r := range references(node) {
		if l.names.find(node, r).node == l.Manifest.Nodes[cycle.Path[1]] {
			at = r.placeIn(node)
		}
	}
	return diag.Errorf(at, "%v", cycle).
		WithHint("remove one of these dependencies; a model reads its own table through {{ this }}")
}
