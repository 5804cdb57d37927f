package compiler

import (
	"purlin/compiler/config"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
)

// readProperties returns the entries of every property file.
func (l *loader) readProperties() []*properties.Entry {
	type contents struct {
		entries []*properties.Entry
		sources []properties.Source
	}
	files := l.files((*project.Package).ResourcePaths, ".yml", ".yaml")
	var all contents
	for _, found := range parallel.Gather(l.ctx, files, func(file packageFile) []contents {
		entries, sources := l.readPropertyFile(file)
		return []contents{{entries, sources}}
	}) {
		all.entries, all.sources = append(all.entries, found.entries...), append(all.sources, found.sources...)
	}
	tables, warnings := properties.Tables(all.sources, &l.errs)
	l.warnings.Add(warnings)
	return append(all.entries, tables...)
}

func (l *loader) readPropertyFile(file packageFile) ([]*properties.Entry, []properties.Source) {
	var errs diag.Collector
	doc, err := file.YAML()
	errs.Add(err)
	l.warnings.Add(doc.Warnings())
	reader := properties.Reader{
		Package: file.pkg.Name, File: file.File, Dialect: l.Dialect, Errors: &errs,
		Thread: l.propertiesThread(file.pkg.Name, func(string) {}),
	}
	if file.pkg == l.Workspace.Root {
		l.warnings.Add(reader.Misspelt(doc))
	}
	entries, sources := reader.Read(doc)
	if err := errs.Err(); err != nil {
		l.failFile(file.File, err)
	}
	return entries, sources
}

// match gives each draft the entry that describes it, and adds drafts for what YAML alone defines.
// An entry that describes nothing gets a draft without a node, for the sake of its tests.
func (l *loader) match(drafts []*draft, entries []*properties.Entry) (all []*draft, unitTests []*properties.Entry) {
	byName := make(map[string][]*draft, len(drafts))
	for _, d := range drafts {
		byName[d.node.Name] = append(byName[d.node.Name], d)
	}
	for _, e := range entries {
		switch {
		case e.Kind == properties.Macro:
			l.documentMacro(e)
		case e.Kind == config.Group:
			l.addGroup(e)
		case e.Kind == manifest.UnitTest:
			unitTests = append(unitTests, e)
		case e.Node != nil:
			drafts = append(drafts, &draft{node: e.Node, entry: e})
		case !l.attach(e, byName):
			l.warnings.Add(describesNothing(e))
			drafts = append(drafts, &draft{entry: e})
		}
	}
	return drafts, unitTests
}

// attach gives an entry to the drafts that it describes, and reports whether there are any.
func (l *loader) attach(e *properties.Entry, byName map[string][]*draft) bool {
	for _, name := range e.FileNames {
		described := l.described(e, byName[name])
		for _, d := range described {
			if d.entry != nil {
				l.errs.Add(describedTwice(e, d.entry.At.String()))
				continue
			}
			d.entry = e
		}
		if len(described) > 0 {
			return true
		}
	}
	return false
}

// described picks among drafts of one name: an enabled one, from the entry's package if possible,
// or else all of that package's disabled ones.
func (l *loader) described(e *properties.Entry, named []*draft) []*draft {
	var own, others []*draft
	for _, d := range named {
		switch {
		case d.node.Kind != e.Kind:
		case d.node.Package == e.Package:
			own = append(own, d)
		case e.Version == nil && e.Kind != manifest.Test:
			others = append(others, d)
		}
	}
	if len(own) == 1 && len(others) == 0 {
		return own
	}
	for _, d := range append(own, others...) {
		l.fail(d, l.configs.Apply(d.node, config.Layer{}, d.calls))
		if d.enabled() {
			return []*draft{d}
		}
	}
	return own
}

func (l *loader) addGroup(e *properties.Entry) {
	node := e.Node
	if first := l.Manifest.Groups[node.ID]; first != nil {
		l.errs.Add(duplicate("group", e.Name, first.At, e.At))
		return
	}
	l.errs.Add(l.configs.Apply(node, e.Config, nil))
	description, _ := l.describe(e.Package, e.Description)
	l.Manifest.Groups[node.ID] = &manifest.Group{
		ID: node.ID, Name: node.Name, Package: node.Package, Path: node.Path, OriginalPath: node.OriginalPath, At: node.At,
		Description: description, Owner: e.Details.Dict("owner"), Config: node.Config,
	}
}

func patchPath(e *properties.Entry) string { return e.Package + "://" + e.File.OriginalPath }

func describesNothing(e *properties.Entry) *diag.Diagnostic {
	name := e.Name
	if len(e.FileNames) > 0 {
		name = e.FileNames[0]
	}
	return diag.Errorf(e.At, "there is no %s '%s' for these properties", e.Kind, name).
		WithHint("check the name, and that it is listed under the right key").Named("NoNodeForYamlKey")
}

func describedTwice(e *properties.Entry, first string) *diag.Diagnostic {
	return diag.Errorf(e.At, "%s '%s' already has properties at %s", e.Kind, e.Name, first).WithHint("join the two entries")
}
