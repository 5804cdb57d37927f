package schedule

import (
	"cmp"
	"slices"
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// KeepUndeclaredOrder is for nodes that read relations without ref(). What those see depends on an order
// that the graph does not give, and which their authors had from dbt: by depth, then by id.
//
// Down to the deepest such node, nodes start in that order. Where it is known what one reads,
// the later of the two also waits for the earlier, whether that passes or fails.
func (p *Plan) KeepUndeclaredOrder(m *manifest.Manifest, d *dialect.Dialect) {
	var steps []*step
	var nodes []*manifest.Node
	for _, s := range p.steps {
		if s.node != nil {
			steps, nodes = append(steps, s), append(nodes, s.node)
		}
	}
	p.measureDepths()
	reads, deepest := newUndeclaredReads(m, d, nodes), -1
	for _, s := range steps {
		found := reads.of(s.node)
		if found.some {
			deepest = max(deepest, s.depth)
		}
		for _, other := range found.nodes {
			p.separate(s, p.stages[other.ID].run)
		}
	}
	for _, s := range steps {
		s.byDepth = s.depth <= deepest
	}
	if deepest >= 0 {
		p.holdParentless(steps, reads)
	}
}

// StartByDepth has all nodes start in dbt's order, for a run in which the order decides what is built or saves no time.
// It goes by the depths that KeepUndeclaredOrder has measured.
func (p *Plan) StartByDepth() {
	for _, s := range p.steps {
		s.byDepth = s.node != nil
	}
}

// holdParentless is for nodes that declare no parent, and so have nothing but look-ups to go by.
// Each waits for the plain nodes that come before it, which dbt's slower pace would have let finish.
func (p *Plan) holdParentless(steps []*step, reads *undeclaredReads) {
	roots := slices.DeleteFunc(steps, func(s *step) bool { return s.depth > 0 })
	slices.SortFunc(roots, compareDepths)
	var allBefore *step
	for _, s := range roots {
		switch looks := reads.of(s.node).some; {
		case !looks && s.node.Kind.Refable():
			next := p.add()
			next.forgives = true
			s.before(next)
			if allBefore != nil {
				allBefore.before(next)
			}
			allBefore = next
		case looks && len(s.node.Parents) == 0 && allBefore != nil:
			allBefore.before(s)
		}
	}
}

// measureDepths counts the nodes on the longest path to each step. A unit test is part of its model's turn.
func (p *Plan) measureDepths() {
	for _, s := range p.sorted() {
		below := s.depth
		if s.node != nil && s.node.Kind != manifest.UnitTest {
			below++
		}
		for _, later := range s.next {
			later.depth = max(later.depth, below)
		}
	}
}

// separate keeps two nodes from running at once. It makes no cycle, since depth grows along every path.
func (p *Plan) separate(first, second *step) {
	if compareDepths(first, second) > 0 {
		first, second = second, first
	}
	between := p.add()
	between.forgives = true
	first.before(between)
	between.before(second)
}

func compareDepths(a, b *step) int {
	return cmp.Or(a.depth-b.depth, cmp.Compare(a.turn(), b.turn()), cmp.Compare(a.node.ID, b.node.ID))
}

// turn is the id by which a step is sorted among those of its depth.
func (s *step) turn() string {
	if s.node.Kind == manifest.UnitTest {
		return s.node.Unit.ModelID
	}
	return s.node.ID
}

// compareUrgency is negative if a should start before b.
func compareUrgency(a, b *step) int {
	if a.byDepth || b.byDepth {
		return compareDepths(a, b)
	}
	if a.remaining != b.remaining {
		return b.remaining - a.remaining
	}
	return strings.Compare(a.node.ID, b.node.ID)
}
