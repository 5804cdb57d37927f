package compiler

import (
	"cmp"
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
	descriptions := columnDescriptions(parent)
	if len(descriptions) == 0 {
		return
	}
	unchanged, certain, err := file.PassesThrough(l.loadingHost(node), slices.Sorted(maps.Keys(descriptions)))
	l.errs.AddAt(err, node.At)
	node.Declared.Inherited = make(map[string]string, len(unchanged))
	for _, name := range unchanged {
		node.Declared.Inherited[name] = descriptions[name]
	}
	listInherited(node, parent, certain && !hasContract(node))
}

// columnDescriptions returns a node's own and inherited descriptions, by lower-case name.
func columnDescriptions(node *manifest.Node) map[string]string {
	descriptions := map[string]string{}
	if node.Declared != nil {
		maps.Copy(descriptions, node.Declared.Inherited)
	}
	for _, column := range slices.Backward(node.Columns) {
		if column.Description != "" {
			descriptions[strings.ToLower(column.Name)] = column.Description
		}
	}
	return descriptions
}

// listInherited puts inherited descriptions into the manifest: on the columns that the node lists, and if all, on the rest.
func listInherited(node, parent *manifest.Node, all bool) {
	listed := map[string]bool{}
	for _, column := range node.Columns {
		key := strings.ToLower(column.Name)
		listed[key], column.Description = true, cmp.Or(column.Description, node.Declared.Inherited[key])
	}
	for _, column := range parent.Columns {
		key := strings.ToLower(column.Name)
		if description, passes := node.Declared.Inherited[key]; all && passes && !listed[key] {
			node.Columns = append(node.Columns, &manifest.Column{Name: column.Name, Description: description, Quote: column.Quote, Inherited: true})
		}
	}
}
