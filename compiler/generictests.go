package compiler

import (
	"purlin/compiler/config"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/properties"
)

// genericTests drafts and finishes the tests that entries list.
func (l *loader) genericTests(drafts []*draft) []*draft {
	var subjects []*draft
	// Several disabled nodes of one name share an entry, whose tests exist once.
	seen := map[*properties.Entry]bool{}
	for _, d := range drafts {
		if d.entry != nil && len(d.entry.Tests) > 0 && !seen[d.entry] {
			seen[d.entry] = true
			subjects = append(subjects, d)
		}
	}
	return parallel.Gather(l.ctx, subjects, func(subject *draft) []*draft {
		tests := make([]*draft, len(subject.entry.Tests))
		for i, test := range subject.entry.Tests {
			tests[i] = l.genericTest(subject, test)
		}
		subject.tests = enabledNodes(tests)
		return tests
	})
}

func (l *loader) genericTest(subject *draft, test properties.Test) *draft {
	node, settings := subject.entry.TestNode(test)
	d := &draft{node: node, calls: []config.Layer{settings}}
	l.prepare(d)
	// A test whose macro is missing fails when it runs, and does not stop the rest of the project.
	macro := l.Env.FindMacro(node.Package, node.Generic.Macro())
	if macro != nil {
		node.Macros = []string{macro.ID}
	}
	if !readsOnlyItsSubject(macro) {
		l.captureTest(d)
	}
	l.finish(d)
	if subject.declaration != nil && !subject.declaration.TestsEnabled() {
		node.Config = node.Config.With("enabled", false)
	}
	if d.enabled() {
		node.Description, node.DocBlocks = l.describe(node.Package, sourceAt(node.At, node.Description))
	}
	if subject.node != nil && subject.node.Kind != manifest.Source {
		node.Generic.AttachedNode, node.Group = subject.node.ID, subject.node.Group
	}
	return d
}

// readsOnlyItsSubject is true of the two commonest tests, which therefore need no rendering to load.
func readsOnlyItsSubject(macro *manifest.Macro) bool {
	return macro != nil && (macro.ID == "macro.dbt.test_unique" || macro.ID == "macro.dbt.test_not_null")
}

func (l *loader) captureTest(d *draft) {
	captured, err := l.Env.CaptureTest(l.ctx, d.node)
	l.fail(d, err)
	d.node.Refs, d.node.Sources = nil, nil
	d.take(captured)
	// The property file's settings come again after the macro's config(), to win over it.
	d.calls = append(d.calls, d.calls[0])
}
