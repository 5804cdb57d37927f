// Package nodetype reads node files, checks them against the definitions of their types, and renders their SELECT.
//
// A type is a definition, NAME.yml, and a template, NAME.sql. Those that purlin brings are in macros/node_types,
// where _node.yml defines the keys of every node.
package nodetype

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Type is a node type. It is immutable.
type Type struct {
	Name string
	// Package is empty for a built-in type.
	Package string
	// Options are all the keys that a node of the type may have, those of every node first.
	Options []*Option
	// Definition is the definition as written, over those that it extends.
	Definition *py.Dict
	// Digest changes with the definition, the template and the settings.
	Digest string

	// parts holds the top-level keys of Definition with their places.
	parts    map[string]*yamldoc.Node
	template *jinja.Template
	// validate and passesThrough are nil unless the definition has them.
	validate, passesThrough *jinja.Template
	// sections describes the parts of purlin.yml that the type reads, and settings has their values.
	sections []*Option
	settings py.Value
}

// HasFrom reports whether nodes of the type read something.
func (t *Type) HasFrom() bool { return named(t.Options, "from") >= 0 }

// derive returns a type that starts as a copy of t, which is nil for the root of all types.
func (t *Type) derive(name, pkg string) *Type {
	derived := &Type{Definition: py.NewDict(), parts: map[string]*yamldoc.Node{}}
	if t != nil {
		*derived = *t
		derived.Options, derived.sections = slices.Clone(t.Options), slices.Clone(t.sections)
		derived.Definition, derived.parts = t.Definition.Copy(), maps.Clone(t.parts)
	}
	derived.Name, derived.Package = name, pkg
	return derived
}

// define lays a definition over what the type has inherited.
func (t *Type) define(doc *yamldoc.Node, errs *diag.Collector) {
	f := yamldoc.Read(doc, "the definition of '"+t.Name+"'", errs)
	f.Only("description", "guide", "example", "extends", "options", "settings", "validate", "passes_through",
		"from", "create_as", "truncate_before", "business_key",
		"load", "load_with", "columns", "checks", "recreate_on_change", "keep_columns", "no_view_on")
	f.Text("description", "")
	f.Bool("recreate_on_change", false)
	f.Bool("keep_columns", false)
	for key, value := range f.Node.Pairs() {
		t.parts[key.Text()] = value
		t.Definition.Set(key.Text(), value.Value())
	}
	t.defineOptions(f.Mapping("options"), errs)
	t.sections = overlay(t.sections, f.Mapping("settings"), errs)
	t.defineFrom(f.Node.Get("from"), errs)
	for _, key := range []string{"create_as", "truncate_before", "business_key"} {
		t.setDefault(key, f.Node.Get(key), errs)
	}
	if f.Text("load", "") != "" {
		t.Options = slices.DeleteFunc(t.Options, func(o *Option) bool { return o.Name == "business_key" })
	}
	t.validate = parsePart(t.parts["validate"], jinja.Parse, errs)
	t.passesThrough = parsePart(t.parts["passes_through"], jinja.ParseExpression, errs)
}

func (t *Type) defineOptions(mapping *yamldoc.Node, errs *diag.Collector) {
	for key := range mapping.Pairs() {
		if i := named(t.Options, key.Text()); i >= 0 && t.Options[i].Common {
			errs.Add(key.Errorf("'%s' is a key of every node, so it cannot be an option of a type", key.Text()).WithHint("give the option another name"))
		}
	}
	isRoot := t.Options == nil
	if t.Options = overlay(t.Options, mapping, errs); isRoot {
		for _, o := range t.Options {
			o.Common = true
		}
	}
}

// overlay adds options to inherited ones, replaces those of the same name, and removes those that are set to null.
func overlay(options []*Option, mapping *yamldoc.Node, errs *diag.Collector) []*Option {
	for key, value := range mapping.Pairs() {
		switch i := named(options, key.Text()); {
		case i < 0:
			options = append(options, readOption(key.Text(), value, errs))
		case value.IsNull():
			options = slices.Delete(options, i, i+1)
		default:
			options[i] = readOption(key.Text(), value, errs)
		}
	}
	return options
}

// defineFrom takes `from` away from a type that makes its own rows, or gives it another shape.
func (t *Type) defineFrom(n *yamldoc.Node, errs *diag.Collector) {
	switch i := named(t.Options, "from"); {
	case n.IsNull() || n.Value() == true || i < 0:
	case n.Value() == false:
		t.Options = slices.Delete(t.Options, i, i+1)
	default:
		t.Options[i] = readOption("from", n, errs)
		t.Options[i].Required = n.Get("required").Value() != false
	}
}

// mentionsFrom matches node.from, and its other spellings, in a template.
var mentionsFrom = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.from\b|['"]from['"]`) })

// relaxFrom lets nodes leave out a `from` that the template does not ask for.
func (t *Type) relaxFrom() {
	if i := named(t.Options, "from"); i >= 0 {
		optional := *t.Options[i]
		optional.Required, t.Options[i] = false, &optional
	}
}

func (t *Type) setDefault(key string, value *yamldoc.Node, errs *diag.Collector) {
	if i := named(t.Options, key); i >= 0 && !value.IsNull() {
		changed := *t.Options[i]
		changed.Default, t.Options[i] = value, &changed
		(&reader{errs: errs}).read(&changed, key, value)
	}
}

func parsePart(n *yamldoc.Node, parse func(jinja.Source) (*jinja.Template, error), errs *diag.Collector) *jinja.Template {
	if n.IsNull() {
		return nil
	}
	source := n.Source()
	source.Text = strings.TrimRight(source.Text, "\n")
	template, err := parse(source)
	errs.Add(err)
	return template
}

// readSettings reads the type's sections of purlin.yml. One that is absent has its defaults.
func (t *Type) readSettings(file *yamldoc.Node, r *reader) {
	values := py.NewDict()
	for _, section := range t.sections {
		values.Set(section.Name, r.readKey(section, file))
	}
	t.settings = record{values}
}
