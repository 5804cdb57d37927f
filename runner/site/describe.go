package site

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark"

	"purlin/compiler"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/artifact"
)

// index is what the site needs at once. The shapes here are those of assets/project.js.
type index struct {
	Project  string   `json:"project"`
	Overview string   `json:"overview"`
	Tests    int      `json:"tests"`
	Entries  []*entry `json:"entries"`
	Run      *run     `json:"run"`
}

// entry is something that has a page. Others are named by their place among the entries.
type entry struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Parents []int  `json:"parents,omitempty"`
	// Words is what a search looks through besides the name.
	Words  string `json:"words"`
	Status string `json:"status,omitempty"`
}

type page struct {
	Facts       [][2]string `json:"facts"`
	Tags        []string    `json:"tags,omitempty"`
	Description string      `json:"description,omitempty"`
	// About is the description of the source that a table belongs to.
	About    string    `json:"about,omitempty"`
	Columns  []*column `json:"columns,omitempty"`
	Tests    []test    `json:"tests,omitempty"`
	Source   string    `json:"source,omitempty"`
	Compiled string    `json:"compiled,omitempty"`
	Macros   []int     `json:"macros,omitempty"`
	Callers  []int     `json:"callers,omitempty"`
}

type column struct {
	Name        string   `json:"name"`
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Tests       []test   `json:"tests,omitempty"`
}

type test struct {
	Name   string `json:"name"`
	Status string `json:"status,omitempty"`
}

type describer struct {
	*compiler.Project
	markdown goldmark.Markdown
	places   map[string]int
	tables   map[*manifest.Node]*artifact.CatalogTable
	statuses map[string]string
}

func newDescriber(project *compiler.Project, tables []*artifact.CatalogTable, lastRun *artifact.Timeline) *describer {
	d := &describer{
		Project: project, markdown: newMarkdown(),
		places: map[string]int{}, tables: map[*manifest.Node]*artifact.CatalogTable{}, statuses: map[string]string{},
	}
	for _, table := range tables {
		d.tables[table.Node] = table
	}
	if lastRun != nil {
		for _, span := range lastRun.Spans {
			d.statuses[span.ID] = span.Status
		}
	}
	return d
}

func describe(project *compiler.Project, tables []*artifact.CatalogTable, lastRun *artifact.Timeline) (*index, []*page) {
	d, m := newDescriber(project, tables, lastRun), project.Manifest
	site := &index{Project: m.Project, Entries: []*entry{}}
	if overview := m.Docs["doc."+m.Project+".__overview__"]; overview != nil {
		site.Overview = d.html(overview.Contents)
	}
	nodes := slices.SortedFunc(maps.Values(m.Nodes), func(a, b *manifest.Node) int { return cmp.Compare(a.ID, b.ID) })
	nodes = slices.DeleteFunc(nodes, func(node *manifest.Node) bool {
		if node.Kind == manifest.Test || node.Kind == manifest.UnitTest {
			site.Tests++
		}
		return node.Generic != nil || node.Kind == manifest.UnitTest || node.Kind == manifest.Operation
	})
	macros := slices.SortedFunc(maps.Values(m.Macros), func(a, b *manifest.Macro) int { return cmp.Compare(a.ID, b.ID) })
	macros = slices.DeleteFunc(macros, func(macro *manifest.Macro) bool { return strings.HasPrefix(macro.At.File, diag.BuiltIn) })
	for _, node := range nodes {
		d.places[node.ID] = len(d.places)
	}
	for _, macro := range macros {
		d.places[macro.ID] = len(d.places)
	}
	var pages []*page
	for _, node := range nodes {
		e, p := d.node(node)
		site.Entries, pages = append(site.Entries, e), append(pages, p)
	}
	for _, macro := range macros {
		e, p := d.macro(macro)
		site.Entries, pages = append(site.Entries, e), append(pages, p)
	}
	for caller, p := range pages {
		for _, macro := range p.Macros {
			pages[macro].Callers = append(pages[macro].Callers, caller)
		}
	}
	site.Run = d.run(lastRun)
	return site, pages
}

func (d *describer) html(markdown string) string {
	if markdown == "" {
		return ""
	}
	var rendered strings.Builder
	_ = d.markdown.Convert([]byte(markdown), &rendered) // Only the writer can fail, and this one does not.
	return rendered.String()
}

func (d *describer) placesOf(ids []string) []int {
	var places []int
	for _, id := range ids {
		if place, listed := d.places[id]; listed {
			places = append(places, place)
		}
	}
	return places
}

func facts(pairs ...[2]string) [][2]string {
	return slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[1] == "" })
}

func (d *describer) node(node *manifest.Node) (*entry, *page) {
	e := &entry{ID: node.ID, Name: node.Label(), Kind: string(node.Kind), Parents: d.placesOf(node.Parents), Status: d.statuses[node.ID]}
	p := &page{Tags: node.Tags, Description: d.html(node.Description), Columns: d.columns(node), Source: node.RawCode, Macros: d.placesOf(node.Macros)}
	builtAs, nodeType := node.Config.Materialized(), ""
	if node.Declared != nil {
		e.Kind, builtAs, nodeType = "node", node.Declared.CreateAs, node.Declared.Type
	}
	p.Facts = facts(
		[2]string{"Relation", node.RelationName}, [2]string{"Node type", nodeType}, [2]string{"Built as", builtAs},
		[2]string{"File", node.At.File}, [2]string{"Package", node.Package}, [2]string{"Group", node.Group},
	)
	p.Facts = append(p.Facts, furtherFacts(node)...)
	if node.Source != nil {
		p.About = d.html(node.Source.SourceDescription)
	}
	if node.Compiled != nil {
		p.Compiled = node.Compiled.Code
	}
	d.addTests(node, p)
	words := slices.Concat([]string{node.At.File, nodeType, node.Description}, node.Tags)
	for _, column := range p.Columns {
		words = append(words, column.Name)
	}
	e.Words = strings.ToLower(strings.Join(words, " "))
	return e, p
}

// furtherFacts are those of sources and exposures, and the node's meta.
func furtherFacts(node *manifest.Node) [][2]string {
	var found [][2]string
	if source := node.Source; source != nil {
		found = facts([2]string{"Loader", source.Loader}, [2]string{"Loaded at", source.LoadedAtField})
	}
	if node.Kind == manifest.Exposure {
		owner := node.Details.Dict("owner")
		found = facts(
			[2]string{"Type", node.Details.Text("type")}, [2]string{"Maturity", node.Details.Text("maturity")},
			[2]string{"Owner", strings.TrimSpace(owner.Text("name") + " " + owner.Text("email"))}, [2]string{"URL", node.Details.Text("url")},
		)
	}
	for key, value := range node.Meta.Pairs() {
		found = append(found, [2]string{"meta." + py.Str(key), py.Str(value)})
	}
	return found
}

// columns are the warehouse's, followed by those that only the project knows.
func (d *describer) columns(node *manifest.Node) []*column {
	var columns []*column
	named := map[string]*column{}
	if table := d.tables[node]; table != nil {
		for _, stored := range table.Columns {
			c := &column{Name: stored.Name, Type: stored.Type, Description: d.html(stored.Comment)}
			columns, named[strings.ToLower(c.Name)] = append(columns, c), c
		}
	}
	for _, documented := range node.Columns {
		c := named[strings.ToLower(documented.Name)]
		if c == nil {
			c = &column{Name: documented.Name, Type: documented.DataType}
			columns = append(columns, c)
		}
		c.Description, c.Tags = cmp.Or(d.html(documented.Description), c.Description), documented.Tags
	}
	return columns
}

func (d *describer) addTests(node *manifest.Node, p *page) {
	named := make(map[string]*column, len(p.Columns))
	for _, c := range p.Columns {
		named[strings.ToLower(c.Name)] = c
	}
	for _, id := range d.Graph.Children(node.ID) {
		child := d.Manifest.Nodes[id]
		generic := child.Generic
		switch {
		case child.Kind != manifest.Test && child.Kind != manifest.UnitTest:
		case generic != nil && generic.AttachedNode != "" && generic.AttachedNode != node.ID:
		case generic != nil && named[strings.ToLower(generic.ColumnName)] != nil:
			c := named[strings.ToLower(generic.ColumnName)]
			c.Tests = append(c.Tests, test{generic.Name, d.statuses[id]})
		default:
			p.Tests = append(p.Tests, test{child.Name, d.statuses[id]})
		}
	}
}

func (d *describer) macro(macro *manifest.Macro) (*entry, *page) {
	p := &page{
		Facts:       facts([2]string{"File", macro.At.String()}, [2]string{"Package", macro.Package}),
		Description: d.html(macro.Description), Source: macro.SQL, Macros: d.placesOf(macro.Macros),
	}
	for _, argument := range macro.Arguments {
		p.Columns = append(p.Columns, &column{Name: argument.Name, Type: argument.Type, Description: d.html(argument.Description)})
	}
	name := macro.Name
	if macro.Package != d.Manifest.Project {
		name = macro.Package + "." + name
	}
	return &entry{ID: macro.ID, Name: name, Kind: "macro", Words: strings.ToLower(macro.At.File + " " + macro.Description)}, p
}
