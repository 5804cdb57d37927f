// Package config works out each node's settings: dbt's defaults, then dbt_project.yml from the outermost folder in,
// then the property file, then config() calls. For a package's node, the root project has the last word.
package config

import (
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Layer is settings that were written in one place.
type Layer struct {
	Values *py.Dict
	// Doc is the mapping that has the settings, if they come from YAML. At places those that it lacks.
	Doc *yamldoc.Node
	At  diag.Position
}

func (l Layer) position(name string) diag.Position {
	for _, key := range []string{"+" + name, name} {
		if value := l.Doc.Get(key); value != nil {
			return value.At
		}
	}
	if l.At.File == "" && l.Doc != nil {
		return l.Doc.At
	}
	return l.At
}

// Resolver merges configs. It is safe for concurrent use.
type Resolver struct {
	root     string
	sections map[sectionKey]*folder
	// bases holds a *base for each baseKey, so that the nodes of a folder share the work and the memory.
	bases    sync.Map
	misspelt diag.Collector
}

type sectionKey struct{ pkg, name string }

type baseKey struct {
	kind   manifest.Kind
	folder *folder
}

// base is the config of a node that has no settings of its own.
type base struct {
	settings map[string]setting
	// names are those of the settings as users write them, in a fixed order.
	names              []string
	values             *py.Dict
	problems, misspelt diag.List
}

// New indexes the config sections of every package.
func New(ws *project.Workspace) *Resolver {
	r := &Resolver{root: ws.Root.Name, sections: map[sectionKey]*folder{}}
	for _, pkg := range ws.Packages {
		for name, section := range pkg.Configs {
			r.sections[sectionKey{pkg.Name, name}] = newFolder(nil, section, pkg.UnrenderedConfigs[name])
		}
	}
	return r
}

// Apply sets Config and UnrenderedConfig from the node's kind, package and fqn and the given layers.
// Invalid values are reported and left out, so the node has a usable config either way.
func (r *Resolver) Apply(node *manifest.Node, properties Layer, calls []Layer) error {
	own := r.folder(node.Package, node)
	b := r.base(node.Kind, own)
	var overrides *folder
	if node.Package != r.root {
		overrides = r.folder(r.root, node)
	}
	values, unrendered, problems := b.values, own.written(), b.problems
	layers := slices.Concat([]Layer{properties}, calls, overrides.layers())
	if slices.ContainsFunc(layers, func(l Layer) bool { return l.Values.Len() > 0 }) {
		values, unrendered = values.Copy(), unrendered.Copy()
		problems = slices.Concat(problems, b.merge(values, layers))
		unrendered.Update(properties.Values)
		unrendered.Update(foldCalls(calls))
		unrendered.Update(overrides.written())
	}
	if node.Package == r.root {
		for _, warning := range slices.Concat(b.misspelt, b.misspeltIn(layers)) {
			r.misspelt.Add(warning)
		}
	}
	if node.Kind == manifest.Test && (values.Value("store_failures") != nil || values.Value("store_failures_as") != nil) {
		values = values.Copy()
		reconcileStoreFailures(values)
	}
	node.Config, node.UnrenderedConfig = manifest.Config{Dict: values}, unrendered
	if len(problems) > 0 {
		return problems
	}
	return nil
}

// Unused warns of what the root project has written to no effect so far: levels of its file that matched no node, and misspelt settings.
func (r *Resolver) Unused() diag.List {
	found := diag.From(r.misspelt.Err(), diag.Position{})
	for key, section := range r.sections {
		if key.pkg == r.root {
			found = append(found, section.unused(key.name)...)
		}
	}
	return found
}

// folder returns the innermost level of a package's project file that applies to node, or nil.
func (r *Resolver) folder(pkg string, node *manifest.Node) *folder {
	section := r.sections[sectionKey{pkg, sectionOf(node.Kind)}]
	if section == nil {
		return nil
	}
	return section.deepest(node.FQN)
}

func (r *Resolver) base(kind manifest.Kind, f *folder) *base {
	if known, ok := r.bases.Load(baseKey{kind, f}); ok {
		return known.(*base)
	}
	b := &base{settings: map[string]setting{}, values: py.NewDict()}
	for _, s := range settingsOf(kind) {
		b.settings[s.name], b.names = s, append(b.names, strings.ReplaceAll(s.name, "-", "_"))
		b.values.Set(s.name, s.initial)
	}
	b.problems, b.misspelt = b.merge(b.values, f.layers()), b.misspeltIn(f.layers())
	r.bases.Store(baseKey{kind, f}, b)
	return b
}

func (b *base) merge(into *py.Dict, layers []Layer) diag.List {
	var problems diag.List
	for _, layer := range layers {
		for key, value := range layer.Values.Pairs() {
			if _, undefined := value.(py.Undefined); undefined {
				value = nil
			}
			name := manifest.ConfigKey(py.Str(key))
			s, known := b.settings[name]
			if !known {
				into.Set(name, value)
			} else if normal, fits := s.shape.read(value); fits {
				into.Set(name, s.merge(into.Value(name), normal))
			} else {
				problems = append(problems, misfit(layer.position(py.Str(key)), s, value))
			}
		}
	}
	return problems
}

// misspeltIn warns of the keys that are nearly a setting. Any other is a config of the project's own, or of a warehouse.
func (b *base) misspeltIn(layers []Layer) diag.List {
	var found diag.List
	for _, layer := range layers {
		for key := range layer.Values.Pairs() {
			name := manifest.ConfigKey(py.Str(key))
			if _, known := b.settings[name]; known {
				continue
			}
			if warning := diag.Misspelt(layer.position(name), name, slices.Values(b.names)); warning != nil {
				found = append(found, warning)
			}
		}
	}
	return found
}

func misfit(at diag.Position, s setting, value py.Value) *diag.Diagnostic {
	problem := diag.Errorf(at, "the config '%s' cannot be %s", s.name, py.Repr(value)).WithHint("it must be %s", s.shape.wanted)
	if _, isText := value.(string); isText && s.shape.wanted == boolean().wanted {
		problem.Hint += ", without quotes; in YAML, end a Jinja expression with | as_bool"
	}
	return problem
}
