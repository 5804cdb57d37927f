package compiler

import (
	"context"
	"slices"
	"sync"

	"purlin/compiler/dbt"
	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
)

// loader is the state of one Load or Inline. Every step goes on past errors, so that all are found at once.
type loader struct {
	*Project
	ctx            context.Context
	errs, warnings diag.Collector
	// checksums holds those of files, by absolute path: one file may define many nodes.
	checksums   sync.Map
	suggestions diag.SearchBudget

	mu sync.Mutex
	// unread holds the text of broken files, which may define the names that are not found.
	unread []string
}

// Load reads a workspace's resources. Its error is a diag.List of every problem, unless ctx ended.
// Warnings go to inv.Warn.
func Load(ctx context.Context, ws *project.Workspace, inv *dbt.Invocation) (*Project, error) {
	l := &loader{Project: newProject(ws, inv), ctx: jinja.Loading(ctx)}
	l.warnings.Add(ws.Warnings)
	drafts, unitTests := l.match(l.readFiles())
	parallel.Each(ctx, drafts, l.finish)
	drafts = append(drafts, l.genericTests(drafts)...)
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.node == nil })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.Manifest.Nodes = make(map[string]*manifest.Node, len(drafts))
	l.register(drafts)
	l.addUnitTests(unitTests)
	l.link(drafts)
	var graphing defect.Group
	graphing.Go(l.buildGraph)
	l.linkDeclarations(drafts)
	l.check(drafts)
	l.Env.LinkMacros(ctx)
	l.noteNamedVars(drafts)
	graphing.Join()
	if err := l.report(); err != nil {
		return nil, err
	}
	return l.Project, nil
}

// readFiles reads the templates and the YAML side by side, so that one huge file or folder leaves no core idle.
func (l *loader) readFiles() (drafts []*draft, entries []*properties.Entry) {
	var describing defect.Group
	describing.Go(func() {
		l.readDocs()
		entries = l.readProperties()
	})
	nodeFiles := l.files(nodeFolders, ".yml", ".yaml")
	l.readMacros(len(nodeFiles) > 0)
	drafts = l.readCode()
	describing.Join()
	return append(drafts, l.readNodeFiles(nodeFiles)...), entries
}
