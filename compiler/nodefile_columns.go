package compiler

import (
	"maps"
	"slices"
	"strings"

	"purlin/compiler/manifest"
)

// inheritDescriptions gives the columns that a node passes on unchanged the descriptions that its parent has for them.
func (l *loader) inheritDescriptions(node *manifest.Node, visited map[*manifest.Node]bool) {
	file := l.declarations[node.ID]
	if file == nil || visited[node] {
		return
	}
	visited[node] = true
	source := file.Source()
	if source == nil || source.Parent == nil {
		return
	}
	parent := source.Parent
	l.inheritDescriptions(parent, visited)
	names := describedColumns(parent)
	if len(names) == 0 {
		return
	}
	unchanged, certain, err := file.PassesThrough(l.loadingHost(node), names)
	l.errs.AddAt(err, node.At)
	node.Declared.Inherited = make(map[string]string, len(unchanged))
	for _, name := range unchanged {
		node.Declared.Inherited[strings.ToLower(name)] = parent.ColumnDescription(name)
	}
	listInherited(node, parent, certain && !hasContract(node))
}

// describedColumns returns the names that a node has a description for, those of its listed columns first.
func describedColumns(node *manifest.Node) []string {
	var names []string
	unlisted := map[string]string{}
	if node.Declared != nil {
		maps.Copy(unlisted, node.Declared.Inherited)
	}
	for _, column := range node.Columns {
		if column.Description != "" {
			names = append(names, column.Name)
			delete(unlisted, strings.ToLower(column.Name))
		}
	}
	return append(names, slices.Sorted(maps.Keys(unlisted))...)
}

// listInherited puts inherited descriptions into the manifest: on the columns that the node lists, and if all, on the rest.
func listInherited(node, parent *manifest.Node, all bool) {
	listed := map[string]bool{}
	for _, column := range node.Columns {
		listed[strings.ToLower(column.Name)] = true
		column.Description = node.ColumnDescription(column.Name)
	}
	for _, column := range parent.Columns {
		key := strings.ToLower(column.Name)
		if description, passes := node.Declared.Inherited[key]; all && passes && !listed[key] {
			node.Columns = append(node.Columns, &manifest.Column{Name: column.Name, Description: description, Quote: column.Quote, Inherited: true})
		}
	}
}
