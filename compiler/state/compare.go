package state

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

// Comparison says how a project differs from a saved manifest.
type Comparison struct {
	current *manifest.Manifest
	saved   *savedManifest
	digests map[string]map[string]string
	ignored []string

	changedMacros func() dag.Set
	// checkContracts and checkSeeds report their findings the first time that these matter.
	checkContracts, checkSeeds func() error
}

// Compare prepares to compare m with the saved manifest. settings is purlin.yml, or nil.
func (s *State) Compare(m *manifest.Manifest, settings *yamldoc.Node, warn func(*diag.Diagnostic) error) (*Comparison, error) {
	saved, err := s.manifest()
	if err != nil {
		return nil, err
	}
	c := &Comparison{current: m, saved: saved}
	if c.ignored, err = ignoredVars(settings); err != nil {
		return nil, err
	}
	if c.digests, err = s.readDigests(saved); err != nil {
		return nil, err
	}
	c.changedMacros = sync.OnceValue(c.findChangedMacros)
	c.checkContracts = sync.OnceValue(func() error { return c.reportBrokenContracts(warn) })
	c.checkSeeds = sync.OnceValue(func() error { return c.reportLargeSeeds(warn) })
	return c, nil
}

// Test returns the test that state:NAME applies to each node.
func (c *Comparison) Test(name string) (func(*manifest.Node) bool, error) {
	tests := map[string]func(*manifest.Node) bool{
		"new":                             c.isNew,
		"old":                             func(n *manifest.Node) bool { return !c.isNew(n) },
		"modified":                        c.modified,
		"unmodified":                      func(n *manifest.Node) bool { return !c.modified(n) },
		"modified.body":                   c.differs(sameBody),
		"modified.configs":                c.configChanged,
		"modified.relation":               c.relationChanged,
		"modified.persisted_descriptions": c.differs(samePersistedDescriptions),
		"modified.contract":               c.differs(sameContract),
		"modified.macros":                 c.macrosChanged,
		"modified.vars":                   c.varsChanged,
	}
	test, ok := tests[name]
	if !ok {
		return nil, diag.Problemf("'state:%s' is not a selector", name).
			WithHint("state takes %s", strings.Join(slices.Sorted(maps.Keys(tests)), ", ")).Suggest(name, maps.Keys(tests))
	}
	whole := name == "modified" || name == "unmodified"
	if whole || name == "modified.contract" {
		if err := c.checkContracts(); err != nil {
			return nil, err
		}
	}
	if whole || name == "modified.body" {
		return test, c.checkSeeds()
	}
	return test, nil
}

func (c *Comparison) isNew(n *manifest.Node) bool {
	return c.saved.node(n) == nil && c.saved.fields(n) == nil
}

// differs turns a comparison of nodes with code into a test, which a new one passes.
func (c *Comparison) differs(same func(*savedNode, *manifest.Node) bool) func(*manifest.Node) bool {
	return func(n *manifest.Node) bool {
		old := c.saved.node(n)
		return hasCode(n.Kind) && (old == nil || !same(old, n))
	}
}

func (c *Comparison) modified(n *manifest.Node) bool {
	if c.macrosChanged(n) || c.varsChanged(n) {
		return true
	}
	if hasCode(n.Kind) {
		return c.differs(sameNode)(n)
	}
	old := c.saved.fields(n)
	if old == nil {
		// As in dbt, a new source, exposure or metric is new but not modified.
		return n.Kind == manifest.UnitTest
	}
	return c.configChanged(n) || !sameFields(old, n.ParsedDict(), comparedFields(n.Kind)) ||
		n.Kind == manifest.Exposure && !maps.Equal(dag.SetOf(n.Parents...), dag.SetOf(old.Dict("depends_on").Strings("nodes")...))
}

func (c *Comparison) configChanged(n *manifest.Node) bool {
	if hasCode(n.Kind) {
		return c.differs(func(old *savedNode, n *manifest.Node) bool { return sameConfig(old.UnrenderedConfig.dict(), n) })(n)
	}
	old := c.saved.fields(n)
	return n.Kind != manifest.UnitTest && (old == nil || !sameConfig(old.Dict("unrendered_config"), n))
}

func (c *Comparison) relationChanged(n *manifest.Node) bool {
	if n.Kind != manifest.Source {
		return c.differs(sameRelation)(n)
	}
	old := c.saved.fields(n)
	return old == nil || !sameFields(old, n.ParsedDict(), []string{"database", "schema", "identifier"})
}

func (c *Comparison) macrosChanged(n *manifest.Node) bool {
	return slices.ContainsFunc(n.Macros, c.changedMacros().Has)
}

// findChangedMacros returns the macros that are new or edited, and all that call them.
func (c *Comparison) findChangedMacros() dag.Set {
	callers := map[string][]string{}
	var queue []string
	for id, macro := range c.current.Macros {
		for _, called := range macro.Macros {
			callers[called] = append(callers[called], id)
		}
		if old, ok := c.saved.Macros[id]; !macro.IsBuiltIn() && (!ok || !sameText(old.SQL, macro.SQL)) {
			queue = append(queue, id)
		}
	}
	changed := dag.Set{}
	for ; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !changed.Has(id) {
			changed.Add(id)
			queue = append(queue, callers[id]...)
		}
	}
	return changed
}

// reportLargeSeeds warns of the seeds that are known only by their path, so that an edit goes unseen.
func (c *Comparison) reportLargeSeeds(warn func(*diag.Diagnostic) error) error {
	var errs diag.Collector
	for _, id := range slices.Sorted(maps.Keys(c.saved.Nodes)) {
		n, old := c.current.Nodes[id], c.saved.Nodes[id]
		if n != nil && old != nil && n.Checksum.Name == "path" && sameBody(old, n) {
			errs.Add(warn(diag.Errorf(n.At, "seed '%s' is over 1 MiB, so state cannot tell whether it changed", n.Name).
				WithHint("select it by name when it has").Named("SeedExceedsLimitSamePath")))
		}
	}
	return errs.Err()
}

func sameFields(a, b *py.Dict, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !sameValue(a.Value(key), b.Value(key)) })
}

// comparedFields are those of manifest.json that make a node without code modified, besides its config.
func comparedFields(kind manifest.Kind) []string {
	switch kind {
	case manifest.Source:
		return []string{"database", "schema", "identifier", "fqn", "quoting", "freshness", "loaded_at_field", "external"}
	case manifest.Exposure:
		return []string{"fqn", "type", "owner", "maturity", "url", "description", "label"}
	case manifest.Metric:
		return []string{"type", "description", "label"}
	case manifest.SemanticModel:
		return []string{"model", "description", "defaults", "entities", "dimensions", "measures", "primary_entity", "group"}
	case manifest.SavedQuery:
		return []string{"query_params", "description", "label", "group", "tags"}
	}
	return []string{"checksum"}
}
