// Package dag is the dependency graph and the algebra of selectors over it. It knows only ids.
package dag

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/graph/topo"
)

// Graph is an immutable directed acyclic graph, safe for concurrent use.
type Graph struct {
	vertices []vertex
	byID     map[string]*vertex
	order    []string
}

// vertex is one id. Vertices are numbered, and their neighbours listed, in order of id.
type vertex struct {
	number            int64
	id                string
	parents, children []*vertex
}

// New builds the graph in which each key depends on the ids listed for it.
// An id that is only listed is a node too. A cycle gives a *CycleError.
func New(parents map[string][]string) (*Graph, error) {
	g := withVertices(parents)
	for i := range g.vertices {
		child := &g.vertices[i]
		child.parents = g.verticesOf(parents[child.id])
		for _, parent := range child.parents {
			if parent == child {
				return nil, &CycleError{Path: []string{child.id, child.id}}
			}
			parent.children = append(parent.children, child)
		}
	}
	if err := g.sort(); err != nil {
		return nil, err
	}
	return g, nil
}

// verticesOf returns the vertices of some ids, in order and each once.
func (g *Graph) verticesOf(ids []string) []*vertex {
	found := make([]*vertex, len(ids))
	for i, id := range ids {
		found[i] = g.byID[id]
	}
	slices.SortFunc(found, func(a, b *vertex) int { return cmp.Compare(a.number, b.number) })
	return slices.Compact(found)
}

// sort sets the order. What has no children, as tests and so most of a project, is in no cycle and simply goes last.
func (g *Graph) sort() error {
	var inner []*vertex
	var leaves []string
	for i := range g.vertices {
		if v := &g.vertices[i]; len(v.children) > 0 {
			inner = append(inner, v)
		} else {
			leaves = append(leaves, v.id)
		}
	}
	// Tarjan's algorithm gives each component after those that it points to, which here are its parents.
	for _, component := range topo.TarjanSCC(dependencies{g, inner}) {
		if len(component) > 1 {
			return cycleIn(component)
		}
		g.order = append(g.order, component[0].(*vertex).id)
	}
	g.order = append(g.order, leaves...)
	return nil
}

func withVertices(parents map[string][]string) *Graph {
	byID := make(map[string]*vertex, len(parents))
	for id, list := range parents {
		byID[id] = nil
		for _, parent := range list {
			byID[parent] = nil
		}
	}
	g := &Graph{vertices: make([]vertex, len(byID)), byID: byID}
	for i, id := range slices.Sorted(maps.Keys(byID)) {
		g.vertices[i] = vertex{number: int64(i), id: id}
		byID[id] = &g.vertices[i]
	}
	return g
}

// Parents returns the ids that id depends on, sorted.
func (g *Graph) Parents(id string) []string { return g.neighbours(id, up) }

// Children returns the ids that depend on id, sorted.
func (g *Graph) Children(id string) []string { return g.neighbours(id, down) }

// Order returns every id after its parents. Equal graphs give equal orders.
func (g *Graph) Order() []string { return slices.Clone(g.order) }

// Unlimited is the depth that follows edges to the end.
const Unlimited = -1

// Ancestors returns what lies at most depth edges above a member of from.
// A member is itself included only if it lies above another.
func (g *Graph) Ancestors(from Set, depth int) Set { return g.reach(from, depth, up) }

// Descendants is the counterpart of Ancestors.
func (g *Graph) Descendants(from Set, depth int) Set { return g.reach(from, depth, down) }

type direction func(*vertex) []*vertex

func up(v *vertex) []*vertex   { return v.parents }
func down(v *vertex) []*vertex { return v.children }

func (g *Graph) neighbours(id string, towards direction) []string {
	v, ok := g.byID[id]
	if !ok {
		return nil
	}
	ids := make([]string, len(towards(v)))
	for i, neighbour := range towards(v) {
		ids[i] = neighbour.id
	}
	return ids
}

// reach walks from all of its starts at once, so that it takes linear time however many there are.
func (g *Graph) reach(from Set, depth int, towards direction) Set {
	var layer []*vertex
	for id := range from {
		if v, ok := g.byID[id]; ok {
			layer = append(layer, v)
		}
	}
	found := Set{}
	for ; len(layer) > 0 && depth != 0; depth-- {
		var next []*vertex
		for _, v := range layer {
			for _, neighbour := range towards(v) {
				if !found.Has(neighbour.id) {
					found.Add(neighbour.id)
					next = append(next, neighbour)
				}
			}
		}
		layer = next
	}
	return found
}
