package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/selection"
	"purlin/runner/event"
)

// printGraph prints the selected nodes and the edges between them. Tests are left out unless --resource-type asks for them.
func (in *invocation) printGraph(context.Context) error {
	kinds := selection.ListedKinds()
	if len(in.options.ResourceTypes) == 0 {
		kinds = slices.DeleteFunc(kinds, func(kind manifest.Kind) bool { return kind == manifest.Test || kind == manifest.UnitTest })
	}
	nodes, err := in.selected(kinds...)
	if err != nil {
		return err
	}
	places := make(map[string]int, len(nodes))
	for i, node := range nodes {
		places[node.ID] = i
	}
	format := mermaid()
	if in.options.Output == "dot" {
		format = dot()
	}
	lines := []string{format.start}
	for i, node := range nodes {
		lines = append(lines, fmt.Sprintf(format.shape(node), i, format.escape.Replace(node.Label())))
	}
	for i, node := range nodes {
		for _, parent := range in.project.Graph.Parents(node.ID) {
			if from, shown := places[parent]; shown {
				lines = append(lines, fmt.Sprintf(format.edge, from, i))
			}
		}
	}
	in.emit(event.Output{Name: "Graph", Text: strings.Join(lines, "\n") + format.end})
	return nil
}

// graphFormat has the lines of a drawing language, in which nodes go by number.
type graphFormat struct {
	start, end, edge   string
	input, built, leaf string
	escape             *strings.Replacer
}

func (f graphFormat) shape(node *manifest.Node) string {
	switch node.Kind {
	case manifest.Source, manifest.Seed:
		return f.input
	case manifest.Model, manifest.Snapshot:
		return f.built
	}
	return f.leaf
}

func mermaid() graphFormat {
	return graphFormat{
		start: "flowchart LR", edge: "  n%d --> n%d",
		input: `  n%d[("%s")]`, built: `  n%d["%s"]`, leaf: `  n%d(["%s"])`,
		escape: strings.NewReplacer(`"`, "#quot;", "#", "#35;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", `\`, "#92;", "\n", " "),
	}
}

func dot() graphFormat {
	return graphFormat{
		start: "digraph {\n  rankdir=LR", end: "\n}", edge: "  n%d -> n%d",
		input: `  n%d [label="%s", shape=cylinder]`, built: `  n%d [label="%s", shape=box]`, leaf: `  n%d [label="%s"]`,
		escape: strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;", "\n", " "),
	}
}
