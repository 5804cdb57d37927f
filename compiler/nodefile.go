package compiler

import (
	"path"
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/parallel"
	"purlin/compiler/properties"
	"purlin/compiler/yamldoc"
)

// readNodeFiles drafts a model for each node file.
func (l *loader) readNodeFiles(files []packageFile) []*draft {
	if len(files) == 0 {
		return nil
	}
	types, err := nodetype.NewRegistry(l.Workspace)
	l.errs.Add(err)
	return parallel.Gather(l.ctx, files, func(file packageFile) []*draft {
		d := newDraft(manifest.Model, file.Stem(), file)
		l.prepare(d)
		l.fail(d, l.readNodeFile(d, file, types))
		return []*draft{d}
	})
}

func (l *loader) readNodeFile(d *draft, file packageFile, types *nodetype.Registry) error {
	text, err := d.readCode(file.File)
	if err != nil {
		return err
	}
	doc, err := yamldoc.Parse(file.Shown, text)
	if err != nil {
		return err
	}
	l.warnings.Add(doc.Warnings())
	thread := l.propertiesThread(file.pkg.Name, func(string) {})
	if d.declaration, err = types.Read(file.pkg.Name, doc, thread); err != nil {
		return err
	}
	d.node.Declared = d.declaration.Declared(l.Dialect.Name)
	var errs diag.Collector
	reader := properties.Reader{Package: file.pkg.Name, File: file.File, Dialect: l.Dialect, Errors: &errs, Thread: thread}
	d.entry = reader.NodeFile(d.node.Name, doc)
	l.captureDeclaration(d)
	return errs.Err()
}

// captureDeclaration finds what a node's options, and the template of its type, read.
func (l *loader) captureDeclaration(d *draft) {
	file := d.declaration
	d.node.Inputs = map[string]string{"node_type:" + file.Type.Name: file.Type.Digest}
	for _, code := range file.Code {
		if !code.IsCall {
			if captured := l.captureText(d, code.Source); captured != nil && code == file.Source() {
				d.noteRead(code, captured)
			}
		} else if captured := l.captureCall(d, code.Source); captured != nil {
			d.absorb(captured)
			d.noteRead(code, captured)
		}
	}
	for _, source := range file.Rendered {
		l.captureText(d, source)
	}
	if create := d.node.Declared.CreateSQL; create != nil {
		l.captureText(d, *create)
	}
	// A built-in template reads nothing but its options, so loading need not render it.
	if file.Type.Package != "" {
		host := l.loadingHost(d.node)
		l.fail(d, file.Capture(host))
		d.take(host.Context.Captured())
	}
}

// captureText returns nil for text that has no Jinja, or that does not parse.
func (l *loader) captureText(d *draft, source jinja.Source) *dbt.Captured {
	if !jinja.HasTags(source.Text) {
		return nil
	}
	captured := l.captureSource(d, jinja.Parse, source)
	d.take(captured)
	return captured
}

// read is an option that has one ref() or source(), and the name that it asks for.
type read struct {
	code *nodetype.Code
	reference
}

func (d *draft) noteRead(code *nodetype.Code, captured *dbt.Captured) {
	if asked := references(&manifest.Node{Refs: captured.Refs, Sources: captured.Sources}); len(asked) == 1 {
		d.reads = append(d.reads, read{code, asked[0]})
	}
}

func (l *loader) loadingHost(node *manifest.Node) nodetype.Host {
	return nodetype.Host{Env: l.Env, Dialect: l.Dialect, Node: node, Context: l.Env.Parse(l.ctx, node)}
}

// configureDeclared says in dbt's terms how a node is stored, whatever its folder says.
func configureDeclared(node *manifest.Node) {
	materialized := "table"
	switch {
	case node.Declared.CreateAs == manifest.CreateView:
		materialized = "view"
	case node.Declared.KeepsRows():
		materialized = "incremental"
	}
	node.Config = node.Config.With("materialized", materialized)
	node.Config.Set("incremental_strategy", nil)
}

// testsEnabled is false for a node whose file turns its tests off.
func (p *Project) testsEnabled(id string) bool {
	file := p.declarations[id]
	return file == nil || file.TestsEnabled()
}

// linkDeclarations shows node files their parents, and then runs the checks of their types.
func (l *loader) linkDeclarations(drafts []*draft) {
	var declared []*draft
	for _, d := range drafts {
		if d.declaration == nil || l.Manifest.Nodes[d.node.ID] != d.node {
			continue
		}
		complete := true
		for _, r := range d.reads {
			parent := l.names.find(d.node, r.reference).node
			if complete = complete && parent != nil && !isUnreadNode(parent); parent != nil {
				r.code.Parent, r.code.Declaration = parent, l.declarations[parent.ID]
			}
		}
		if complete && !d.broken {
			declared = append(declared, d)
		}
	}
	parallel.Each(l.ctx, declared, func(d *draft) { l.fail(d, d.declaration.Validate(l.loadingHost(d.node))) })
	visited := make(map[*manifest.Node]bool, len(declared))
	for _, d := range declared {
		l.inheritDescriptions(d.node, visited)
	}
}

// isUnreadNode reports whether a model comes from a node file with mistakes, of which its readers can tell nothing.
func isUnreadNode(node *manifest.Node) bool {
	return node.Kind == manifest.Model && node.Declared == nil && slices.Contains([]string{".yml", ".yaml"}, path.Ext(node.Path))
}
