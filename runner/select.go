package runner

import (
	"path/filepath"
	"slices"

	"purlin/compiler/manifest"
	"purlin/compiler/selection"
	"purlin/compiler/state"
)

// selected returns the nodes of some kinds that the call picks, and tells templates of them.
func (in *invocation) selected(kinds ...manifest.Kind) ([]*manifest.Node, error) {
	nodes, err := in.pick(kinds)
	if err != nil {
		return nil, err
	}
	env := in.project.Env
	for _, node := range nodes {
		env.Selected = append(env.Selected, node.ID)
	}
	return nodes, in.adoptDeferral()
}

func (in *invocation) pick(kinds []manifest.Kind) ([]*manifest.Node, error) {
	if in.retried.hasSelected() {
		return in.retried.nodes(in.project.Manifest), nil
	}
	o, workspace := in.options, in.project.Workspace
	request := selection.Request{
		Select: o.Select, Exclude: o.Exclude, Selector: o.Selector, Definitions: workspace.Selectors,
		Kinds: selection.Kinds(kinds, o.ResourceTypes, o.ExcludeResourceTypes), Indirect: o.IndirectSelection,
		Current: state.Load(workspace.TargetDir), ProjectDir: workspace.Dir, Settings: workspace.Settings,
		KeepEmpty: o.Which == "list", Warn: in.warn,
	}
	if o.State != "" {
		request.State = state.Load(within(workspace.Dir, o.State))
	}
	nodes, err := selection.Select(in.project.Manifest, in.project.Graph, request)
	if o.Which != "list" {
		nodes = slices.DeleteFunc(nodes, func(node *manifest.Node) bool { return !slices.Contains(kinds, node.Kind) })
	}
	return nodes, err
}

// within resolves a path on the command line, which dbt takes to start from the project's folder.
func within(projectDir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(projectDir, path)
}
