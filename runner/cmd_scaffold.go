package runner

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/scaffold"
)

func (in *invocation) initProject(context.Context) error {
	dir := in.options.Name
	kept, err := scaffold.Project(dir)
	if err != nil {
		return err
	}
	for _, file := range kept {
		in.sayf("Left %s as it is: %s", filepath.Join(dir, file.Name), file.Advice)
	}
	steps := []string{"cd " + shellWord(dir), "purlin build", "purlin show --select sales_by_channel"}
	if filepath.Clean(dir) == "." {
		dir, steps = "this folder", steps[1:]
	}
	in.sayf("Made a project in %s. Next:\n  %s", dir, strings.Join(steps, "\n  "))
	return nil
}

func shellWord(text string) string {
	if strings.ContainsAny(text, " \t'\"$`\\;&|<>()*?#~!") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}

// printSchema covers the built-in types even outside a project.
func (in *invocation) printSchema(ctx context.Context) error {
	workspace, err := project.Load(ctx, in.projectOptions())
	if err != nil && (workspace != nil || in.options.ProjectDir != "") {
		return err
	}
	schema, err := nodetype.Schema(workspace)
	if err == nil {
		in.emit(event.Output{Name: "Schema", Text: strings.TrimSpace(string(schema))})
	}
	return err
}

func (in *invocation) newNode(ctx context.Context) error {
	o, workspace := in.options, in.project.Workspace
	types, err := nodetype.NewRegistry(workspace)
	if err != nil {
		return err
	}
	node := scaffold.Node{Name: o.Name, Dialect: in.project.Dialect}
	if node.Type, err = types.Find(workspace.Root.Name, o.NodeType); err != nil {
		return err
	}
	inputs := in.readable()
	if taken := inputs[o.Name]; taken != nil {
		return diag.Errorf(taken.At, "the project already has a %s named %s", taken.Kind, o.Name).WithHint("choose another name")
	}
	if err := in.readFrom(ctx, &node, inputs); err != nil {
		return err
	}
	file, open, err := node.Write(workspace.Dir)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		in.sayf("Wrote %s. Fill in %s, then run: purlin build --select %s", file, strings.Join(open, ", "), o.Name)
	} else {
		in.sayf("Wrote %s. Check its keys, then run: purlin build --select %s", file, o.Name)
	}
	return nil
}

// readFrom gives a new node what --from names, and its columns.
func (in *invocation) readFrom(ctx context.Context, node *scaffold.Node, inputs map[string]*manifest.Node) (err error) {
	name := in.options.From
	from := inputs[name]
	switch {
	case !node.Type.HasFrom() && name == "":
		return nil
	case !node.Type.HasFrom():
		return diag.Problemf("the type %s reads nothing", node.Type.Name).WithHint("leave out --from")
	case name == "":
		return diag.Problemf("the type %s needs something to read", node.Type.Name).WithHint("name a model, a seed or SOURCE.TABLE with --from")
	case from == nil:
		return diag.Problemf("the project has no model, seed or source '%s'", name).Suggest(name, maps.Keys(inputs))
	}
	job := in.jobOn(ctx, 1, from)
	node.Columns, err = job.ColumnsOf(from)
	if err = job.Finish(err); err != nil {
		return locate(err, from)
	}
	if node.From = callFor(from); len(node.Columns) == 0 {
		return diag.Errorf(from.At, "the columns of %s are not known, since it is not in the warehouse", name).WithHint("%s", from.HowToGet())
	}
	return nil
}

// readable returns what a node can read, by the name that users know it by.
func (in *invocation) readable() map[string]*manifest.Node {
	nodes := map[string]*manifest.Node{}
	for _, node := range in.project.Manifest.Nodes {
		if node.Kind == manifest.Source || node.Kind.Refable() {
			nodes[node.Label()] = node
		}
		if node.Version != nil && py.Equal(node.Version, node.LatestVersion) {
			nodes[node.Name] = node
		}
	}
	return nodes
}

func callFor(node *manifest.Node) string {
	switch {
	case node.Source != nil:
		return fmt.Sprintf("source(%s, %s)", py.Repr(node.Source.SourceName), py.Repr(node.Name))
	case node.Version != nil:
		return fmt.Sprintf("ref(%s, v=%s)", py.Repr(node.Name), py.Repr(node.Version))
	}
	return fmt.Sprintf("ref(%s)", py.Repr(node.Name))
}
