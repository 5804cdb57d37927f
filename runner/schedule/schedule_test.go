package schedule

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"purlin/compiler/defect"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/dag"
)

func build(t rapid.TB, parents map[string][]string) (map[string]*manifest.Node, *dag.Graph) {
	graph, err := dag.New(parents)
	if err != nil {
		t.Fatal(err)
	}
	nodes := map[string]*manifest.Node{}
	for id := range parents {
		nodes[id] = &manifest.Node{ID: id, Kind: manifest.Model}
		if id[0] == 't' {
			nodes[id].Kind = manifest.Test
		}
	}
	return nodes, graph
}

func TestLongestPathRunsFirst(t *testing.T) {
	nodes, graph := build(t, map[string][]string{"a": nil, "x": nil, "y": {"x"}, "z": {"y"}})
	var order []string
	New(nodes, graph, []*manifest.Node{nodes["a"], nodes["x"], nodes["y"], nodes["z"]}, false).Run(t.Context(), 1, Work{
		Run: func(_ int, node *manifest.Node) bool { order = append(order, node.ID); return true },
	})
	if want := []string{"x", "y", "a", "z"}; !slices.Equal(order, want) {
		t.Errorf("ran %v, want %v", order, want)
	}
}

func TestAPanicReachesTheCallerOnceTheOtherNodesHaveEnded(t *testing.T) {
	nodes, graph := build(t, map[string][]string{"x": nil, "y": {"x"}})
	var skipped string
	err := defect.Survive(func() error {
		New(nodes, graph, []*manifest.Node{nodes["x"], nodes["y"]}, false).Run(t.Context(), 2, Work{
			Run:  func(int, *manifest.Node) bool { panic("out of range") },
			Skip: func(node, _ *manifest.Node) { skipped = node.ID },
		})
		return nil
	})
	if err == nil || skipped != "y" {
		t.Errorf("got the error %v, and skipped %q", err, skipped)
	}
}

// waitsFor is the rule of build, stated directly.
func waitsFor(graph *dag.Graph, id, other string) bool {
	above := graph.Ancestors(dag.SetOf(id), dag.Unlimited)
	if other[0] != 't' {
		return above.Has(other)
	}
	if id[0] == 't' {
		return slices.ContainsFunc(graph.Parents(id), func(parent string) bool { return waitsFor(graph, parent, other) })
	}
	return !slices.ContainsFunc(graph.Parents(other), func(parent string) bool { return !above.Has(parent) })
}

func TestNodeRunsExactlyWhenAllThatItWaitsForPassed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parents := map[string][]string{"m0": nil}
		models, ids := []string{"m0"}, []string{"m0"}
		for i := range rapid.IntRange(1, 14).Draw(t, "size") {
			id := fmt.Sprint(rapid.SampledFrom([]string{"m", "t"}).Draw(t, "kind"), i+1)
			parents[id] = rapid.SliceOfNDistinct(rapid.SampledFrom(models), 1, 3, rapid.ID).Draw(t, "parents")
			if ids = append(ids, id); id[0] == 'm' {
				models = append(models, id)
			}
		}
		nodes, graph := build(t, parents)
		// Reads without ref() add to the order, and must neither block a node nor make a cycle.
		for _, id := range ids {
			nodes[id].Relation.Identifier, nodes[id].Parents = id, parents[id]
			nodes[id].RawCode = "from " + rapid.SampledFrom(append([]string{"elsewhere", "information_schema"}, models...)).Draw(t, "read")
		}
		chosen := rapid.SliceOfDistinct(rapid.SampledFrom(ids), rapid.ID).Draw(t, "selected")
		broken := dag.SetOf(rapid.SliceOfN(rapid.SampledFrom(ids), 0, 2).Draw(t, "broken")...)
		var selected []*manifest.Node
		for _, id := range chosen {
			selected = append(selected, nodes[id])
		}

		var mu sync.Mutex
		var done []string
		ran := dag.Set{}
		plan := New(nodes, graph, selected, true)
		plan.KeepUndeclaredOrder(&manifest.Manifest{Nodes: nodes}, dialect.DuckDB)
		plan.Run(t.Context(), 3, Work{
			Run: func(_ int, node *manifest.Node) bool {
				mu.Lock()
				defer mu.Unlock()
				ran.Add(node.ID)
				done = append(done, node.ID)
				return !broken.Has(node.ID)
			},
			Skip: func(node, _ *manifest.Node) {
				mu.Lock()
				defer mu.Unlock()
				done = append(done, node.ID)
			},
		})

		if len(done) != len(chosen) {
			t.Fatalf("handled %v of %v", done, chosen)
		}
		for i, id := range done {
			blocked := false
			for j, other := range done {
				if waitsFor(graph, id, other) {
					blocked = blocked || broken.Has(other)
					if j > i {
						t.Fatalf("%s came before %s", id, other)
					}
				}
			}
			if blocked == ran.Has(id) {
				t.Fatalf("%s: blocked %v, ran %v", id, blocked, ran.Has(id))
			}
		}
	})
}
