package compiler

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/project"
	"purlin/compiler/properties"
	"purlin/compiler/selection"
)

// loader is the state of one Load or Inline. Every step goes on past errors, so that all are found at once.
type loader struct {
	*Project
	ctx            context.Context
	errs, warnings diag.Collector
	// hooks holds the parsed form of each hook's text, which whole folders tend to share.
	hooks sync.Map
	// checksums holds those of files, by absolute path: one file may define many nodes.
	checksums sync.Map
	// suggestions counts the searches for a misspelt name, each of which reads every name.
	suggestions atomic.Int32

	mu sync.Mutex
	// unread holds the text of broken files, which may define the names that are not found.
	unread []string
}

// draft is a node on its way into the manifest.
type draft struct {
	node *manifest.Node
	// template is the node's code, if it has any that parses.
	template *jinja.Template
	// calls are the config() calls in that code.
	calls []config.Layer
	// entry is what YAML says about the node, if anything.
	entry *properties.Entry
	// declaration is set for a node file, and reads are those of its options that name one relation.
	declaration *nodetype.File
	reads       []read
	// tests are the enabled generic tests that entry lists.
	tests []*manifest.Node
	// foreignKeys are the constraints whose targets are still to be resolved.
	foreignKeys []foreignKey
	// broken is set once the node has an error, from which others would only follow.
	broken bool
}

// Load reads a workspace's resources. Its error is a diag.List of every problem, unless ctx ended.
// Warnings go to inv.Warn.
func Load(ctx context.Context, ws *project.Workspace, inv *dbt.Invocation) (*Project, error) {
	l := &loader{Project: newProject(ws, inv), ctx: ctx}
	l.warnings.Add(ws.Warnings)
	drafts, unitTests := l.match(l.readFiles())
	each(ctx, drafts, l.finish)
	drafts = append(drafts, l.genericTests(drafts)...)
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.node == nil })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.register(drafts)
	l.addUnitTests(unitTests)
	l.link(drafts)
	var graphing defect.Group
	graphing.Go(l.buildGraph)
	l.linkDeclarations(drafts)
	l.check(drafts)
	l.Env.LinkMacros()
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

func newProject(ws *project.Workspace, inv *dbt.Invocation) *Project {
	p := &Project{
		Workspace: ws,
		Dialect:   dialect.For(ws.Target.Type),
		Manifest: &manifest.Manifest{
			Project:   ws.Root.Name,
			Nodes:     map[string]*manifest.Node{},
			Disabled:  map[string][]*manifest.Node{},
			Stranded:  map[string]*manifest.Node{},
			Macros:    map[string]*manifest.Macro{},
			Docs:      map[string]*manifest.Doc{},
			Groups:    map[string]*manifest.Group{},
			Selectors: selection.Expanded(ws.Selectors),
		},
		invocation:   inv,
		configs:      config.New(ws),
		names:        newNames(ws),
		declarations: map[string]*nodetype.File{},
		templates:    map[string]*jinja.Template{},
	}
	p.Env = dbt.NewEnv(ws, p.Dialect, inv, p.Manifest)
	p.Env.Resolver = p.names
	return p
}

// report returns the errors. Warnings are given only when there are none, since many would follow from them.
func (l *loader) report() error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	if problems := diag.From(l.errs.Err(), diag.Position{}); problems != nil {
		l.quoteLines(problems)
		return problems
	}
	for _, warning := range diag.From(l.warnings.Err(), diag.Position{}) {
		l.errs.Add(l.invocation.Warn(warning))
	}
	return l.errs.Err()
}

// quoteLines gives problems the text of their lines, where they lack it.
func (l *loader) quoteLines(problems diag.List) {
	files := map[string][]string{}
	for _, problem := range problems {
		if problem.Source != "" || problem.Line == 0 {
			continue
		}
		if files[problem.File] == nil {
			text, _ := l.Workspace.Root.File(problem.File).Read() // built-in macros and inline queries have no file
			files[problem.File] = strings.Split(text, "\n")
		}
		if lines := files[problem.File]; problem.Line <= len(lines) {
			problem.Source = lines[problem.Line-1]
		}
	}
}

// fail records a node's error, if there is one.
func (l *loader) fail(d *draft, err error) {
	if err != nil {
		d.broken = true
		l.errs.AddAt(err, d.node.At)
	}
}

// failFile records the error of a file that could have defined names.
func (l *loader) failFile(file project.File, err error) {
	l.errs.AddAt(err, diag.Position{File: file.Shown})
	text, _ := file.Read() // an unreadable file hides no name that we could recognise
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unread = append(l.unread, text)
}

// mayBeUnread reports whether a name that is not found occurs in a broken file.
func (l *loader) mayBeUnread(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.unread, func(text string) bool { return strings.Contains(text, name) })
}

// packageFile is a file and the package that it belongs to.
type packageFile struct {
	pkg *project.Package
	project.File
}

// files lists the files that have one of the extensions in the chosen folders of every package.
func (l *loader) files(folders func(*project.Package) []string, extensions ...string) []packageFile {
	var all []packageFile
	for _, pkg := range l.Workspace.Packages {
		files, err := pkg.Files(folders(pkg), extensions...)
		l.errs.Add(err)
		for _, file := range files {
			all = append(all, packageFile{pkg, file})
		}
	}
	return all
}

// each calls do for every item, on all cores, and stops early if ctx ends.
func each[T any](ctx context.Context, items []T, do func(T)) {
	gather(ctx, items, func(item T) []struct{} {
		do(item)
		return nil
	})
}

// gather is each for work with results, which it returns in the order of the items.
func gather[T, R any](ctx context.Context, items []T, do func(T) []R) []R {
	results := make([][]R, len(items))
	var next atomic.Int64
	var workers defect.Group
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				results[i] = do(items[i])
			}
		})
	}
	workers.Join()
	return slices.Concat(results...)
}
