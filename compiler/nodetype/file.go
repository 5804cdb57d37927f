package nodetype

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// File is a node file that has passed its type's checks of keys and values.
type File struct {
	Type *Type
	// Code is the SQL and the queries in its options, and Rendered the other values that had Jinja.
	Code     []*Code
	Rendered []jinja.Source

	doc     *yamldoc.Node
	options record
	texts   []*yamldoc.Node
}

// Read checks a package's node file against its type. thread renders the Jinja in values that are not SQL.
func (r *Registry) Read(pkg string, doc *yamldoc.Node, thread *jinja.Thread) (*File, error) {
	t, err := r.typeOf(pkg, doc)
	if err != nil {
		return nil, err
	}
	var errs diag.Collector
	values := reader{errs: &errs, thread: thread}
	f := &File{Type: t, doc: doc, options: values.record(t.Options, "this "+t.Name+" node", doc)}
	f.Code, f.Rendered, f.texts = values.code, values.rendered, values.texts
	f.options.Set("type", t.Name)
	if key := doc.Get("config").Key("materialized"); key != nil {
		errs.Add(key.Errorf("a node cannot set 'materialized'").WithHint("use create_as and truncate_before"))
	}
	if createAs := f.options.Text("create_as"); f.options.Bool("create_sql") && createAs != "" && createAs != manifest.CreateView {
		errs.Add(doc.Key("create_sql").Errorf("'create_sql' is only for a view, and this node is a %s", createAs).WithHint("add create_as: view, or remove create_sql"))
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

func (r *Registry) typeOf(pkg string, doc *yamldoc.Node) (*Type, error) {
	name := doc.Get("type")
	if !name.IsScalar() {
		return nil, cmp.Or(name, doc).Errorf("a node file needs 'type', with the name of a node type").WithHint("the types are %s", strings.Join(r.Names(), ", "))
	}
	t, err := r.Find(pkg, name.Text())
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok && problem.File == "" {
		problem.Position = name.At
	}
	return t, err
}

// TestsEnabled is false when the file turns its tests off.
func (f *File) TestsEnabled() bool { return f.options.Value("tests_enabled") != false }

// Declared returns what the runner needs to know of the node on a warehouse.
func (f *File) Declared(warehouse string) *manifest.Declared {
	options := plain(f.options).(*py.Dict)
	d := &manifest.Declared{
		Type: f.Type.Name, Definition: f.Type.Definition,
		CreateAs: options.Text("create_as"), RenamedFrom: options.Text("renamed_from"),
		Settings: py.NewDictSize(options.Len()), Places: make(map[string]diag.Position, f.doc.Len()),
	}
	if d.CreateAs != manifest.CreateView {
		d.Load = loadOf(f.Type, options)
	}
	if d.Load == manifest.LoadMerge {
		d.BusinessKey = options.Strings("business_key")
	}
	if options.Bool("create_sql") {
		d.CreateSQL = new(f.doc.Get("create_sql").Source())
	}
	if d.CreateAs == manifest.CreateView && slices.Contains(f.Type.Definition.Strings("no_view_on"), warehouse) {
		d.CreateAs, d.Load, d.CreateSQL = manifest.CreateTable, manifest.LoadTruncate, nil
		d.Note = "a " + d.Type + " node cannot be a view on " + warehouse + ", so it is a table, rebuilt on each run"
	}
	structural := []string{"description", "create_as", "columns", "constraints", "data_tests", "tests_enabled", "renamed_from", "config"}
	for key, value := range options.Pairs() {
		if value != nil && !slices.Contains(structural, py.Str(key)) {
			d.Settings.Set(key, value)
		}
	}
	for key := range f.doc.Pairs() {
		d.Places[key.Text()] = key.At
	}
	return d
}

func loadOf(t *Type, options *py.Dict) string {
	switch own := t.Definition.Text("load"); {
	case own != "":
		return own
	case options.Value("truncate_before") != false:
		return manifest.LoadTruncate
	case options.Bool("business_key"):
		return manifest.LoadMerge
	}
	return manifest.LoadAppend
}

// Source returns the node's one query under `from`, or nil if it has none or several.
func (f *File) Source() *Code {
	from := f.options.Value("from")
	if list, ok := from.(*py.List); ok && len(list.Items) == 1 {
		from = list.Items[0]
	}
	code, _ := from.(*Code)
	return code
}

// place follows a path such as values.0.column as far as the file has it.
// If value is not empty, it goes on to where that is written.
func (f *File) place(path, value string) *yamldoc.Node {
	at, within := f.doc, f.doc
	for step := range strings.SplitSeq(path, ".") {
		index, err := strconv.Atoi(step)
		switch {
		case within.Key(step) != nil:
			at, within = within.Key(step), within.Get(step)
		case err != nil:
			return cmp.Or(search(within, value), at)
		case index >= 0 && index < len(within.Items()):
			at, within = within.Items()[index], within.Items()[index]
		}
	}
	return cmp.Or(search(within, value), at)
}

// search finds the first value, or else key, that is written as text.
func search(n *yamldoc.Node, text string) *yamldoc.Node {
	if text == "" {
		return nil
	}
	if strings.EqualFold(n.Text(), text) {
		return n
	}
	for _, item := range n.Items() {
		if found := search(item, text); found != nil {
			return found
		}
	}
	for _, value := range n.Pairs() {
		if found := search(value, text); found != nil {
			return found
		}
	}
	return n.Key(text)
}
