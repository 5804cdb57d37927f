package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"purlin/compiler"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
)

func compilable() []manifest.Kind {
	return []manifest.Kind{manifest.Model, manifest.Seed, manifest.Snapshot, manifest.Test, manifest.Analysis, manifest.Operation}
}

// selectedOrInline returns the nodes that compile and show work on.
func (in *invocation) selectedOrInline(ctx context.Context) ([]*manifest.Node, error) {
	if in.options.Inline == "" {
		return in.selected(compilable()...)
	}
	if err := in.adoptDeferral(); err != nil {
		return nil, err
	}
	node, err := in.project.Inline(ctx, in.options.Inline)
	return []*manifest.Node{node}, err
}

// isNamed reports whether the call asks for a node by its name, and so wants to see it.
func (in *invocation) isNamed(node *manifest.Node) bool {
	return node.Kind == manifest.InlineQuery || slices.ContainsFunc(in.options.Select, func(selector string) bool {
		return slices.Contains(strings.FieldsFunc(selector, func(r rune) bool { return strings.ContainsRune(" ,+@/.:", r) }), node.Name)
	})
}

func (in *invocation) parse(context.Context) error { return in.writeManifest() }

func (in *invocation) compile(ctx context.Context) error {
	nodes, err := in.selectedOrInline(ctx)
	if err != nil {
		return err
	}
	err = in.execute(ctx, task{nodes: nodes, work: (*attempt).compileIfPossible, silent: true})
	for _, node := range nodes {
		if node.Compiled != nil && in.isNamed(node) {
			in.presentSQL(node)
		}
	}
	if err == nil && len(nodes) > 0 && in.options.Inline == "" {
		in.sayf("Compiled %s into %s", diag.Counted(len(nodes), "node"), in.shownPath(in.targetFile("compiled")))
	}
	return err
}

// compileIfPossible lets a node file whose SQL depends on data that is not there yet pass, and says so.
func (a *attempt) compileIfPossible() error {
	err := a.compileOnly()
	if errors.Is(err, compiler.ErrNeedsData) {
		a.result.Message = err.Error()
		a.sayf("Not compiled: %v", err)
		return nil
	}
	return err
}
