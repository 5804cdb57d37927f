package nodetype

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// commonKeys names the definition that every other one extends.
const commonKeys = "_node"

// Registry finds node types, and reads each when it is first asked for. It is safe for concurrent use.
type Registry struct {
	root     string
	settings *yamldoc.Node
	// entries has the root project's types, then the built-in ones, then those of packages.
	entries []*entry
	reading sync.Mutex
}

// NewRegistry lists the built-in types and those of a workspace, which may be nil.
func NewRegistry(ws *project.Workspace) (*Registry, error) {
	r := &Registry{}
	var errs diag.Collector
	builtIn, _ := builtInFiles()
	if ws == nil {
		r.entries = builtIn
		return r, nil
	}
	r.root, r.settings = ws.Root.Name, ws.Settings
	r.entries = append(packageFiles(ws.Root, &errs), builtIn...)
	for _, pkg := range ws.Packages {
		if pkg != ws.Root {
			r.entries = append(r.entries, packageFiles(pkg, &errs)...)
		}
	}
	return r, errs.Err()
}

// Names lists the types that nodes can have, sorted. Those that start with _ are only there to be extended.
func (r *Registry) Names() []string {
	var all []string
	for _, e := range r.entries {
		if e.definition != nil && !strings.HasPrefix(e.name, "_") {
			all = append(all, e.name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Find returns the type that NAME or PACKAGE.NAME means in a package. It looks in that package, the root project,
// the built-in types and then the other packages.
func (r *Registry) Find(from, name string) (*Type, error) {
	e := r.locate(from, name, nil)
	if e == nil || strings.HasPrefix(e.name, "_") {
		return nil, r.unknown(name)
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	return r.load(e)
}

func (r *Registry) unknown(name string) *diag.Diagnostic {
	all := r.Names()
	return diag.Problemf("there is no node type '%s'", name).
		WithHint("the types are %s", strings.Join(all, ", ")).Suggest(strings.ToLower(name), slices.Values(all))
}

// locate passes over except, so that a type can extend the one that it hides.
func (r *Registry) locate(from, name string, except *entry) *entry {
	pkg, bare, qualified := strings.Cut(name, ".")
	if !qualified {
		pkg, bare = from, name
	}
	var first *entry
	for _, e := range r.entries {
		switch {
		case e == except || !strings.EqualFold(e.name, bare):
		case e.pkg == pkg:
			return e
		case first == nil && !qualified:
			first = e
		}
	}
	return first
}

func (r *Registry) load(e *entry) (*Type, error) {
	if !e.started {
		e.started = true
		var errs diag.Collector
		t := r.read(e, &errs)
		if e.err = errs.Err(); e.err == nil {
			e.read = t
		}
	}
	if e.read == nil && e.err == nil {
		return nil, diag.Problemf("node type '%s' extends itself", e.name)
	}
	return e.read, e.err
}

func (r *Registry) read(e *entry, errs *diag.Collector) *Type {
	if e.definition == nil {
		errs.Add(diag.Errorf(diag.Position{File: e.template.shown}, "node type '%s' has no definition", e.name).WithHint("add %s.yml beside it", e.name))
		return nil
	}
	text, err := e.definition.read()
	errs.Add(err)
	doc, err := yamldoc.Parse(e.definition.shown, text)
	errs.Add(err)
	base, err := r.base(e, doc.Get("extends"))
	if err != nil {
		errs.AddAt(err, doc.Get("extends").Position())
		return nil
	}
	t := base.derive(e.name, e.pkg)
	t.define(doc, errs)
	t.readSettings(r.settings, &reader{errs: errs})
	code := t.readTemplate(e, errs)
	if e.template != nil && doc.Get("extends").IsNull() && doc.Get("from").IsNull() && !mentionsFrom().MatchString(code) {
		t.relaxFrom()
	}
	sum := sha256.Sum256([]byte(strings.ReplaceAll(t.Digest+text+code+py.Repr(plain(t.settings)), "\r\n", "\n")))
	t.Digest = hex.EncodeToString(sum[:])
	return t
}

// base returns the type that a definition extends.
func (r *Registry) base(e *entry, extends *yamldoc.Node) (*Type, error) {
	switch {
	case e.name == commonKeys && e.pkg == "":
		return nil, nil
	case extends.IsNull():
		return r.load(r.locate("", commonKeys, nil))
	}
	if base := r.locate(e.pkg, extends.Text(), e); base != nil {
		return r.load(base)
	}
	return nil, r.unknown(extends.Text())
}

// readTemplate replaces the inherited template if the type has its own, and returns the text of that.
func (t *Type) readTemplate(e *entry, errs *diag.Collector) string {
	if e.template == nil {
		if t.template == nil && !strings.HasPrefix(e.name, "_") {
			errs.Add(diag.Errorf(diag.Position{File: e.definition.shown}, "node type '%s' has no template", e.name).
				WithHint("add %s.sql beside it, with the SELECT that gives a node's rows", e.name))
		}
		return ""
	}
	text, err := e.template.read()
	errs.Add(err)
	t.template, err = jinja.Parse(jinja.Source{File: e.template.shown, Text: text})
	errs.Add(err)
	return text
}
