package dag

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

// dependencies shows a Graph to gonum's algorithms, with an edge from each node to its parents.
// Unlike gonum's own graphs it lists nodes in a fixed order, which makes their answers repeatable.
type dependencies struct {
	*Graph
	// shown are the vertices that it lists. They must include their own parents.
	shown []*vertex
}

func (v *vertex) ID() int64 { return v.number }

func (d dependencies) Node(id int64) graph.Node { return &d.vertices[id] }

func (d dependencies) Nodes() graph.Nodes { return nodesOf(d.shown) }

func (d dependencies) From(id int64) graph.Nodes { return nodesOf(d.vertices[id].parents) }
func (d dependencies) To(id int64) graph.Nodes   { return nodesOf(d.vertices[id].children) }

func (d dependencies) HasEdgeFromTo(from, to int64) bool {
	return slices.Contains(d.vertices[from].parents, &d.vertices[to])
}

func (d dependencies) HasEdgeBetween(a, b int64) bool {
	return d.HasEdgeFromTo(a, b) || d.HasEdgeFromTo(b, a)
}

func (d dependencies) Edge(from, to int64) graph.Edge {
	if !d.HasEdgeFromTo(from, to) {
		return nil
	}
	return edge{d.Node(from), d.Node(to)}
}

func nodesOf(vertices []*vertex) graph.Nodes {
	return iterator.NewImplicitNodes(0, len(vertices), func(i int) graph.Node { return vertices[i] })
}

type edge struct{ from, to graph.Node }

func (e edge) From() graph.Node         { return e.from }
func (e edge) To() graph.Node           { return e.to }
func (e edge) ReversedEdge() graph.Edge { return edge{e.to, e.from} }
