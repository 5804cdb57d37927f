// Package selection picks the nodes that --select, --exclude and selectors.yml ask for, and lists them.
package selection

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/state"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

// Request says what to select.
type Request struct {
	Select, Exclude []string
	// Selector names one of Definitions, which is selectors.yml.
	Selector    string
	Definitions *yamldoc.Node
	// Kinds are those that the command acts on.
	Kinds []manifest.Kind
	// KeepEmpty keeps the nodes whose file is blank, which are listed but never run.
	KeepEmpty bool
	// Indirect is a mode of dag.Indirect, or empty for eager.
	Indirect string
	// State is that of --state, or nil. Current is the project's own target folder.
	State, Current *state.State
	// Settings is purlin.yml.
	Settings   *yamldoc.Node
	ProjectDir string
	// Warn returns its argument if warnings are errors.
	Warn func(*diag.Diagnostic) error
}

// Select returns the nodes that a request picks, sorted by id.
func Select(m *manifest.Manifest, g *dag.Graph, request Request) ([]*manifest.Node, error) {
	s := &selector{Request: request, manifest: m, index: wordIndex{nodes: m.Nodes}, origins: map[*dag.Criterion]origin{}, places: map[*dag.Criterion]diag.Position{}}
	s.comparison = sync.OnceValues(func() (*state.Comparison, error) { return s.State.Compare(m, s.Settings, s.Warn) })
	expression, err := s.expression()
	if err != nil {
		return nil, err
	}
	ids := maps.Keys(m.Nodes)
	if expression != nil {
		picked, err := g.Select(expression, s)
		if err != nil {
			return nil, err
		}
		if err := s.reportUnknown(len(picked) == 0); err != nil {
			return nil, err
		}
		ids = maps.Keys(picked)
	}
	var nodes []*manifest.Node
	for id := range ids {
		if n := m.Nodes[id]; n != nil && slices.Contains(s.Kinds, n.Kind) && (s.KeepEmpty || !isEmpty(n)) {
			nodes = append(nodes, n)
		}
	}
	slices.SortFunc(nodes, func(a, b *manifest.Node) int { return strings.Compare(a.ID, b.ID) })
	return nodes, nil
}

func isEmpty(n *manifest.Node) bool {
	return n.Kind.Section() == "nodes" && n.Kind != manifest.Seed && n.Generic == nil && strings.TrimSpace(n.RawCode) == ""
}

// selector is the dag.Resolver of one request.
type selector struct {
	Request
	manifest   *manifest.Manifest
	index      wordIndex
	comparison func() (*state.Comparison, error)

	origins map[*dag.Criterion]origin
	// places has the criteria of selectors.yml.
	places map[*dag.Criterion]diag.Position
	// mistyped and stale hold the names that are nowhere in the project: those that are errors, and those of selectors.yml.
	mistyped, stale diag.List
	suggestions     diag.SearchBudget
}

// expression returns nil for a request that takes everything.
func (s *selector) expression() (dag.Selector, error) {
	indirect := dag.Indirect(cmp.Or(strings.ToLower(s.Indirect), string(dag.Eager)))
	if !isIndirect(indirect) {
		return nil, diag.Problemf("indirect selection must be eager, buildable, cautious or empty, not '%s'", indirect)
	}
	typed := len(s.Select) > 0 || len(s.Exclude) > 0
	if s.Selector != "" && typed {
		if err := s.Warn(diag.Problemf("--selector takes the place of --select and --exclude, which are not used")); err != nil {
			return nil, err
		}
	}
	if s.Selector != "" || !typed {
		return s.named(indirect)
	}
	var included dag.Selector = &dag.Criterion{Method: everything, Indirect: dag.Empty}
	excluded, err := s.parse(s.Exclude, fromExclude, indirect)
	if len(s.Select) > 0 && err == nil {
		included, err = s.parse(s.Select, fromSelect, indirect)
	}
	return &dag.Combination{Operator: dag.Difference, Parts: []dag.Selector{included, excluded}}, err
}

func (s *selector) parse(values []string, from origin, indirect dag.Indirect) (dag.Selector, error) {
	union, err := dag.Parse(values, indirect)
	if err != nil {
		return nil, err
	}
	for _, word := range union.Parts {
		for _, term := range word.(*dag.Combination).Parts {
			s.origins[term.(*dag.Criterion)] = from
		}
	}
	return union, nil
}

func isIndirect(mode dag.Indirect) bool {
	return slices.Contains([]dag.Indirect{dag.Eager, dag.Buildable, dag.Cautious, dag.Empty}, mode)
}

func (s *selector) Match(c *dag.Criterion) (dag.Set, error) {
	matches, err := s.matcher(methodOf(c), c.Value)
	if err != nil {
		return nil, diag.From(err, s.places[c])
	}
	ids := dag.Set{}
	for n := range s.index.candidates(methodOf(c), c.Value) {
		if matches(n) {
			ids.Add(n.ID)
		}
	}
	if len(ids) == 0 {
		s.checkName(c, matches)
	}
	return ids, nil
}

func (s *selector) IsTest(id string) bool {
	n := s.manifest.Nodes[id]
	return n != nil && (n.Kind == manifest.Test || n.Kind == manifest.UnitTest)
}

func (s *selector) IsSource(id string) bool {
	n := s.manifest.Nodes[id]
	return n != nil && n.Kind == manifest.Source
}

func (s *selector) Unmatched(typed string) error {
	if len(s.mistyped) > 0 {
		return nil // An error will say it better.
	}
	return s.Warn(diag.Problemf("'%s' selects no enabled node", typed).Named(noNodesEvent))
}

const noNodesEvent = "NoNodesForSelectionCriteria"
