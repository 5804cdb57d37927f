package runner

import (
	"context"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/selection"
	"purlin/runner/event"
)

// printNames prints the words that a selector may be, for a shell to complete.
func (in *invocation) printNames(context.Context) error {
	names := map[string]bool{}
	for _, node := range in.project.Manifest.Nodes {
		switch {
		case node.Kind == manifest.Source || node.Kind == manifest.Exposure:
			names[string(node.Kind)+":"+node.Label()] = true
		case node.Generic == nil && node.Kind != manifest.Operation:
			names[node.Name] = true
		}
		for _, tag := range node.Tags {
			names["tag:"+tag] = true
		}
	}
	for name := range names {
		in.emit(event.Output{Text: name})
	}
	return nil
}

func (in *invocation) printNodeTypes(context.Context) error {
	types, err := nodetype.NewRegistry(in.project.Workspace)
	if err != nil {
		return err
	}
	for _, name := range types.Names() {
		in.emit(event.Output{Text: name})
	}
	return nil
}

func (in *invocation) list(ctx context.Context) error {
	nodes, err := in.selected(selection.ListedKinds()...)
	if err != nil {
		return err
	}
	lines, err := selection.Listing(ctx, nodes, in.options.Output, in.options.OutputKeys)
	if err != nil {
		return err
	}
	if len(lines) == 0 {
		if err := in.warn(diag.Problemf("No nodes are selected").Named("NoNodesSelected")); err != nil {
			return err
		}
	}
	for _, line := range lines {
		in.emit(event.Output{Name: "PrintEvent", Text: line})
	}
	return in.writeManifest()
}
