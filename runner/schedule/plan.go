// Package schedule runs selected nodes on a fixed number of workers, each after what it depends on.
package schedule

import (
	"maps"
	"slices"

	"purlin/compiler/manifest"
	"purlin/dag"
)

// Plan is the order that a run must keep. It can be run once.
type Plan struct {
	steps  []*step
	stages map[string]stages
}

// step is a node to run or, with no node, a point that only passes on the outcome of its parents.
type step struct {
	node    *manifest.Node
	next    []*step
	waiting int
	// remaining is the number of nodes on the longest path that starts here.
	remaining int
	// depth is the number of nodes on the longest path that ends before here. With byDepth it counts in place of remaining.
	depth   int
	byDepth bool
	// forgives is set on a point that passes no failure on.
	forgives bool
	// blocker is the failed node for which this step is skipped.
	blocker *manifest.Node
}

func (s *step) before(later *step) {
	s.next = append(s.next, later)
	later.waiting++
}

// stages are the steps of one member of the graph.
type stages struct {
	// ready is when its parents are done, run is the member itself, and passed is when its tests are done too.
	ready, run, passed *step
}

// New plans the selected nodes. With testsGate, as in build, a node also waits for its
// unit tests and for every test that reads nothing but its ancestors.
func New(nodes map[string]*manifest.Node, graph *dag.Graph, selected []*manifest.Node, testsGate bool) *Plan {
	members := involved(graph, selected, testsGate)
	p := &Plan{stages: make(map[string]stages, len(members))}
	for id := range members {
		p.stages[id] = p.addStages(testsGate && !isTest(nodes[id]))
	}
	for _, node := range selected {
		p.stages[node.ID].run.node = node
	}
	var joint []*manifest.Node
	for id, own := range p.stages {
		if testsGate && isTest(nodes[id]) {
			if test := own.run.node; test != nil && !p.gate(test, graph) {
				joint = append(joint, test)
			}
			continue
		}
		for _, parent := range graph.Parents(id) {
			if above, ok := p.stages[parent]; ok {
				above.passed.before(own.ready)
			}
		}
	}
	p.gateJointly(joint, nodes, graph)
	return p
}

// involved returns what can order the selected nodes: they, what the tests that gate read, and all that lies below.
func involved(graph *dag.Graph, selected []*manifest.Node, testsGate bool) dag.Set {
	members := make(dag.Set, len(selected))
	for _, node := range selected {
		members.Add(node.ID)
		if testsGate && isTest(node) {
			for _, parent := range graph.Parents(node.ID) {
				members.Add(parent)
			}
		}
	}
	maps.Copy(members, graph.Descendants(members, dag.Unlimited))
	return members
}

// addStages gives a member one step, or three if tests may stand before and after it.
func (p *Plan) addStages(gated bool) stages {
	run := p.add()
	if !gated {
		return stages{run, run, run}
	}
	ready, passed := p.add(), p.add()
	ready.before(run)
	run.before(passed)
	return stages{ready, run, passed}
}

// Precede has a node wait for some others, and so for what the plan runs above them. It changes
// nothing and reports false if one that the plan runs waits for the node.
func (p *Plan) Precede(others []string, id string) bool {
	own, earlier := p.stages[id].run, map[*step]bool{}
	for _, other := range others {
		if run := p.stages[other].run; other != id && run != nil {
			earlier[run] = true
		}
	}
	seen := map[*step]bool{}
	for open := []*step{own}; len(earlier) > 0 && len(open) > 0; open = open[1:] {
		for _, later := range open[0].next {
			if earlier[later] && later.node != nil {
				return false
			}
			delete(earlier, later)
			if !seen[later] {
				seen[later], open = true, append(open, later)
			}
		}
	}
	for run := range earlier {
		run.before(own)
	}
	return true
}

func (p *Plan) add() *step {
	p.steps = append(p.steps, &step{})
	return p.steps[len(p.steps)-1]
}

func isTest(node *manifest.Node) bool {
	return node != nil && (node.Kind == manifest.Test || node.Kind == manifest.UnitTest)
}

// gate puts a test after what it reads and before what must wait for it.
// It reports false for a test of several nodes, and leaves what waits for that to gateJointly.
func (p *Plan) gate(test *manifest.Node, graph *dag.Graph) bool {
	own, parents := p.stages[test.ID].run, graph.Parents(test.ID)
	if test.Kind == manifest.UnitTest {
		p.stages[test.Unit.ModelID].ready.before(own)
		own.before(p.stages[test.Unit.ModelID].run)
		return true
	}
	for _, parent := range parents {
		p.stages[parent].run.before(own)
	}
	if len(parents) == 1 {
		own.before(p.stages[parents[0]].passed)
	}
	return len(parents) <= 1
}

// gateJointly puts each test before the nodes that lie below all that it reads.
func (p *Plan) gateJointly(tests []*manifest.Node, nodes map[string]*manifest.Node, graph *dag.Graph) {
	read := make([][]string, len(tests))
	for i, test := range tests {
		read[i] = graph.Parents(test.ID)
	}
	for i, meetings := range graph.Meetings(read) {
		for _, id := range meetings {
			if !isTest(nodes[id]) {
				p.stages[tests[i].ID].run.before(p.stages[id].ready)
			}
		}
	}
}

// sorted returns the steps, each after those that it waits for.
func (p *Plan) sorted() []*step {
	waiting := make(map[*step]int, len(p.steps))
	order := make([]*step, 0, len(p.steps))
	for _, s := range p.steps {
		if waiting[s] = s.waiting; s.waiting == 0 {
			order = append(order, s)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, later := range order[i].next {
			if waiting[later]--; waiting[later] == 0 {
				order = append(order, later)
			}
		}
	}
	return order
}

// measure finds each step's longest remaining path.
func (p *Plan) measure() {
	for _, s := range slices.Backward(p.sorted()) {
		for _, later := range s.next {
			s.remaining = max(s.remaining, later.remaining)
		}
		if s.node != nil {
			s.remaining++
		}
	}
}
