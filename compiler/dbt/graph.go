package dbt

import (
	"maps"
	"slices"
	"sync"

	"purlin/compiler/py"
)

// sharedGraph is `graph`. Packages use it as a store that lasts the invocation, so it cannot be copied or frozen.
// Instead a context that has looked at it holds the lock whenever it evaluates a template, and lets go
// while it waits for the warehouse. Contexts that never look are not held up.
type sharedGraph struct {
	sync.Mutex
	value *py.Dict
}

// enter and leave surround all evaluation at run time. They nest.
func (c *Context) enter() {
	if c.entries++; c.entries == 1 && c.usesGraph {
		c.env.graph.Lock()
	}
}

func (c *Context) leave() {
	if c.entries--; c.entries == 0 && c.usesGraph {
		c.env.graph.Unlock()
	}
}

// pause and resume surround a call into the runner: defer c.resume(c.pause()).
func (c *Context) pause() (entries int) {
	entries, c.entries = c.entries, 0
	if entries > 0 && c.usesGraph {
		c.env.graph.Unlock()
	}
	return entries
}

func (c *Context) resume(entries int) {
	if c.entries = entries; entries > 0 && c.usesGraph {
		c.env.graph.Lock()
	}
}

// ask calls into the runner without holding the graph.
func ask[Q, A any](c *Context, read func(Q) (A, error), question Q) (A, error) {
	defer c.resume(c.pause())
	return read(question)
}

func (c *Context) graph() py.Value {
	if c.phase != running {
		return c.ownCopy("graph", "", func() py.Value { return py.NewDict() })
	}
	shared := &c.env.graph
	if !c.usesGraph {
		c.usesGraph = true
		c.resume(c.entries)
	}
	if shared.value == nil {
		shared.value = c.env.describeGraph()
	}
	return shared.value
}

func (e *Env) describeGraph() *py.Dict {
	m, graph := e.manifest, py.NewDict()
	for _, section := range []string{
		"exposures", "functions", "groups", "metrics", "nodes", "sources", "semantic_models", "saved_queries",
	} {
		graph.Set(section, py.NewDict())
	}
	nodes := maps.Clone(m.Nodes)
	maps.Copy(nodes, m.Stranded)
	for _, id := range slices.Sorted(maps.Keys(nodes)) {
		node := nodes[id]
		if section := graph.Dict(node.Kind.Section()); section != nil {
			described := node.ParsedDict()
			e.addDeferRelation(described, node)
			section.Set(id, described)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.Groups)) {
		graph.Dict("groups").Set(id, m.Groups[id].Dict())
	}
	return graph
}
