// Package properties reads property files (schema.yml) into entries. It looks at one file at a time and resolves nothing.
package properties

import (
	"path"
	"slices"
	"strings"
	"time"

	"purlin/compiler/config"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Macro is the kind of an entry that documents a macro. Its Columns are the macro's arguments.
const Macro manifest.Kind = "macro"

// Entry is what a property file says about one resource.
type Entry struct {
	Kind    manifest.Kind
	Name    string
	Package string
	File    project.File
	At      diag.Position
	// Node is set when the entry defines the resource, and nil when it describes one that has a file of its own.
	Node *manifest.Node

	// Description and SourceDescription are not rendered yet: a disabled node may name a missing docs block.
	Description, SourceDescription jinja.Source
	Config                         config.Layer
	Columns                        []Column
	Constraints                    []manifest.Constraint
	Tests                          []Test
	// Reads are calls such as ref('orders') that the resource depends on.
	Reads []jinja.Source
	// Details is for manifest.Node.Details.
	Details         *py.Dict
	DeprecationDate time.Time

	// Version is nil, or the version of a model that this entry is about; each version has its own entry.
	Version, LatestVersion py.Value
	// FileNames are the names, in order of preference, that the described resource's file may have.
	FileNames []string
	Unit      *UnitTest
}

// Reader reads one file.
type Reader struct {
	Package string
	File    project.File
	Dialect *dialect.Dialect
	// Thread renders the file's Jinja.
	Thread *jinja.Thread
	Errors *diag.Collector

	bareLists bool
}

// Read returns a file's entries, and its sources, which become entries once overrides are applied.
func (r *Reader) Read(doc *yamldoc.Node) (entries []*Entry, sources []Source) {
	file := yamldoc.Read(doc, "a property file", r.Errors)
	if file.Int("version", 2) != 2 {
		r.Errors.Add(doc.Get("version").Errorf("property files of this version are not supported").WithHint("write 'version: 2', or leave the line out"))
	}
	for _, section := range r.sections() {
		for _, item := range file.List(section.key) {
			if fields, ok := r.render(item, section.key, section.what); ok {
				entries = append(entries, section.read(fields)...)
			}
		}
	}
	for _, item := range file.List("sources") {
		if fields, ok := r.render(item, "sources", "a source"); ok {
			sources = append(sources, Source{reader: r, doc: fields.Node, written: item})
		}
	}
	return entries, sources
}

type section struct {
	key, what string
	read      func(yamldoc.Fields) []*Entry
}

func (r *Reader) sections() []section {
	one := func(read func(yamldoc.Fields) *Entry) func(yamldoc.Fields) []*Entry {
		return func(f yamldoc.Fields) []*Entry { return []*Entry{read(f)} }
	}
	patchOf := func(kind manifest.Kind) func(yamldoc.Fields) []*Entry {
		return one(func(f yamldoc.Fields) *Entry { return r.patch(kind, f.Text("name", ""), f) })
	}
	return []section{
		{"models", "a model", r.model},
		{"seeds", "a seed", patchOf(manifest.Seed)},
		{"snapshots", "a snapshot", one(r.snapshot)},
		{"analyses", "an analysis", patchOf(manifest.Analysis)},
		{"data_tests", "a test", patchOf(manifest.Test)},
		{"functions", "a function", one(r.function)},
		{"macros", "a macro", one(r.macro)},
		{"exposures", "an exposure", one(r.exposure)},
		{"groups", "a group", one(r.group)},
		{"unit_tests", "a unit test", one(r.unitTest)},
		{"metrics", "a metric", one(r.metric)},
		{"semantic_models", "a semantic model", r.semanticModel},
		{"saved_queries", "a saved query", one(r.savedQuery)},
	}
}

func (r *Reader) render(item *yamldoc.Node, section, what string) (yamldoc.Fields, bool) {
	rendered, err := yamldoc.Render(r.Thread, item, func(path []string) bool { return renderedLater(section, path) })
	r.Errors.Add(err)
	fields := yamldoc.Read(rendered, what, r.Errors)
	return fields, fields.Require("name") && err == nil
}

// renderedLater reports whether the Jinja at a path needs more than a property file's context.
func renderedLater(section string, path []string) bool {
	switch section {
	case "unit_tests", "semantic_models":
		return slices.Equal(path, []string{"description"})
	case "metrics", "saved_queries":
		return slices.ContainsFunc(path, func(key string) bool { return key == "description" || key == "filter" || key == "where" })
	}
	for i, key := range path {
		switch {
		case key == "description" || key == "tests" || key == "data_tests" || key == "loaded_at_query":
			return true
		case key == "config" && i+1 < len(path):
			return slices.Contains([]string{"pre_hook", "post_hook", "pre-hook", "post-hook", "loaded_at_query"}, path[i+1])
		case key == "meta" && i > 0:
			return false
		}
	}
	return false
}

// entry reads the keys that every resource has.
func (r *Reader) entry(kind manifest.Kind, name string, f yamldoc.Fields) *Entry {
	settings := f.Mapping("config")
	return &Entry{
		Kind: kind, Name: name, Package: r.Package, File: r.File, At: f.Node.At,
		Description: description(f),
		Config:      config.Layer{Values: dictOrNil(settings), Doc: settings, At: f.Node.At},
	}
}

// define is entry for a resource that exists only in YAML.
func (r *Reader) define(kind manifest.Kind, f yamldoc.Fields) *Entry {
	e := r.entry(kind, f.Text("name", ""), f)
	e.Node = r.node(e)
	return e
}

// node starts the node that an entry defines. It is named after the entry, behind any qualifiers.
func (r *Reader) node(e *Entry, qualifiers ...string) *manifest.Node {
	names := append(slices.Clip(qualifiers), e.Name)
	return &manifest.Node{
		ID:   string(e.Kind) + "." + r.Package + "." + strings.Join(names, "."),
		Kind: e.Kind, Name: e.Name, Package: r.Package, At: e.At,
		FQN:  FQN(r.Package, r.File.Path, names...),
		Path: r.File.Path, OriginalPath: r.File.OriginalPath,
	}
}

// FQN returns a resource's fully qualified name: its package, the folders in its file's path, then names.
func FQN(pkg, file string, names ...string) []string {
	fqn := append(make([]string, 0, 1+strings.Count(file, "/")+len(names)), pkg)
	if dir, _ := path.Split(file); dir != "" {
		fqn = slices.AppendSeq(fqn, strings.SplitSeq(dir[:len(dir)-1], "/"))
	}
	return append(fqn, names...)
}

// withoutTopFolder drops only the first folder of a path, as dbt does for the fqn of a test.
func withoutTopFolder(file string) string {
	_, rest, _ := strings.Cut(file, "/")
	return rest
}

func description(f yamldoc.Fields) jinja.Source {
	if f.Text("description", "") == "" {
		return jinja.Source{}
	}
	return f.Node.Get("description").Source()
}

func dictOrNil(n *yamldoc.Node) *py.Dict {
	if n.Len() == 0 {
		return nil
	}
	return n.Dict()
}

// optionalText returns a key's text, or None.
func optionalText(f yamldoc.Fields, key string) py.Value {
	if f.Node.Get(key).IsNull() {
		return nil
	}
	return f.Text(key, "")
}

// overlay returns the entries of all dicts, later ones winning, or nil if there are none.
func overlay(dicts ...*py.Dict) *py.Dict {
	var all *py.Dict
	for _, dict := range dicts {
		if dict.Len() > 0 && all == nil {
			all = py.NewDict()
		}
		for key, value := range dict.Pairs() {
			all.Set(key, value)
		}
	}
	return all
}

// SortedSet returns the distinct texts of all lists, sorted.
func SortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
