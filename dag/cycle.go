package dag

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph"
)

// CycleError says that some nodes depend on themselves.
type CycleError struct {
	// Path ends where it starts, and each id in it depends on the next.
	Path []string
}

func (e *CycleError) Error() string {
	return "these dependencies form a cycle: " + strings.Join(e.Path, " -> ")
}

// cycleIn returns a shortest cycle through the first id of a strongly connected component.
func cycleIn(component []graph.Node) *CycleError {
	start := slices.MinFunc(component, func(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) }).(*vertex)
	// Searching downwards leaves, at each vertex, the parent that leads back to the start.
	via := map[*vertex]*vertex{}
	for queue := []*vertex{start}; via[start] == nil; queue = queue[1:] {
		for _, child := range queue[0].children {
			if via[child] == nil {
				via[child] = queue[0]
				queue = append(queue, child)
			}
		}
	}
	path := []string{start.id}
	for v := via[start]; v != start; v = via[v] {
		path = append(path, v.id)
	}
	return &CycleError{Path: append(path, start.id)}
}
