package compiler

import (
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/py"
)

// builtInOverview is the front page that readers of a manifest expect when the project has none.
func builtInOverview() *manifest.Doc {
	return &manifest.Doc{
		ID: "doc.dbt.__overview__", Name: "__overview__", Package: "dbt", Path: "overview.md", OriginalPath: "docs/overview.md",
		Contents: "To put your own text on this page, define a docs block named `__overview__`.",
	}
}

func (l *loader) readDocs() {
	overview := builtInOverview()
	l.Manifest.Docs[overview.ID] = overview
	files := l.files(func(pkg *project.Package) []string { return slices.Concat(pkg.DocsPaths, nodeFolders(pkg)) }, ".md")
	for _, doc := range parallel.Gather(l.ctx, files, l.readDocsFile) {
		if first := l.Manifest.Docs[doc.ID]; first != nil {
			l.errs.Add(duplicate("docs block", doc.Name, first.At, doc.At))
			continue
		}
		l.Manifest.Docs[doc.ID] = doc
	}
}

func (l *loader) readDocsFile(file packageFile) []*manifest.Doc {
	blocks := l.blocks(file, "docs")
	docs := make([]*manifest.Doc, len(blocks))
	for i, block := range blocks {
		contents, err := render(jinja.NewThread(l.ctx, globals{}, jinja.Options{}), block.Body)
		l.errs.AddAt(err, startOf(block.Whole))
		docs[i] = &manifest.Doc{
			ID: "doc." + file.pkg.Name + "." + block.Name, Name: block.Name, Package: file.pkg.Name,
			Path: file.Path, OriginalPath: file.OriginalPath, At: startOf(block.Whole), Contents: strings.TrimSpace(contents),
		}
	}
	return docs
}

// globals are names for a template.
type globals map[string]py.Value

func (g globals) Lookup(name string) (py.Value, bool) {
	value, found := g[name]
	return value, found
}

func render(thread *jinja.Thread, source jinja.Source) (string, error) {
	template, err := jinja.Parse(source)
	if err != nil {
		return "", err
	}
	return thread.Render(template)
}

// describe renders a description, and returns the ids of the docs blocks in it too.
func (l *loader) describe(pkg string, source jinja.Source) (text string, blocks []string) {
	if !jinja.HasTags(source.Text) {
		return source.Text, nil
	}
	text, err := render(l.propertiesThread(pkg, func(id string) { blocks = append(blocks, id) }), source)
	l.errs.AddAt(err, startOf(source))
	return text, blocks
}

// propertiesThread renders a package's property files, and tells used of each docs block that doc() gives.
func (l *loader) propertiesThread(pkg string, used func(id string)) *jinja.Thread {
	return l.Env.Properties(l.ctx, pkg, globals{"doc": py.Func(func(args py.Args) (py.Value, error) {
		var owner, name string
		if err := args.Unpack("doc", "package", &owner, "name?", &name); err != nil {
			return nil, err
		}
		if name == "" {
			owner, name = "", owner
		}
		if doc := l.findDoc(pkg, owner, name); doc != nil {
			used(doc.ID)
			return doc.Contents, nil
		}
		if l.mayBeUnread(name) {
			return "", nil
		}
		return nil, l.missingDoc(name)
	})})
}

func (l *loader) findDoc(from, owner, name string) *manifest.Doc {
	for pkg := range l.names.searchOrder(from, owner) {
		if doc := l.Manifest.Docs["doc."+pkg+"."+name]; doc != nil {
			return doc
		}
	}
	return nil
}

func (l *loader) missingDoc(name string) error {
	problem := diag.Problemf("there is no docs block '%s'", name).WithHint("define it in a .md file, between {%% docs %s %%} and {%% enddocs %%}", name)
	if !l.suggestions.Take() {
		return problem
	}
	return problem.Suggest(name, func(yield func(string) bool) {
		for doc := range maps.Values(l.Manifest.Docs) {
			if !yield(doc.Name) {
				return
			}
		}
	})
}

// asWritten stands in for describe on a disabled node, whose docs blocks need not exist.
func asWritten(_ string, source jinja.Source) (string, []string) { return source.Text, nil }
