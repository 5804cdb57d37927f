package compiler

import (
	"maps"
	"path"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
	"purlin/compiler/py"
	"purlin/compiler/seed"
)

// inPackage is the name of a file or a model in a package.
type inPackage struct{ pkg, name string }

// unitLoader makes unit tests, which needs every model to be known.
type unitLoader struct {
	*loader
	// fixtures holds the fixture files.
	fixtures map[inPackage]project.File
	// versions holds the enabled versions of each model.
	versions map[inPackage][]*manifest.Node
}

func (l *loader) addUnitTests(entries []*properties.Entry) {
	if len(entries) == 0 {
		return
	}
	u := unitLoader{l, map[inPackage]project.File{}, map[inPackage][]*manifest.Node{}}
	for _, file := range l.files(func(p *project.Package) []string { return subfolders(p.TestPaths, "fixtures") }, ".csv", ".sql") {
		u.fixtures[inPackage{file.pkg.Name, path.Base(file.Path)}] = file.File
	}
	for _, id := range slices.Sorted(maps.Keys(l.Manifest.Nodes)) {
		if node := l.Manifest.Nodes[id]; node.Version != nil {
			key := inPackage{node.Package, node.Name}
			u.versions[key] = append(u.versions[key], node)
		}
	}
	l.register(parallel.Gather(l.ctx, entries, u.unitTests))
}

// unitTests returns an entry's test, once for each version of the model that it covers.
func (u unitLoader) unitTests(e *properties.Entry) []*draft {
	d := &draft{node: e.Node, entry: e}
	d.node.LoadedAt = u.invocation.StartedAt
	u.configure(d)
	model, version, _ := strings.Cut(e.Unit.Model, " ")
	r := reference{nameKey{e.Package, name{manifest.Model, model, version}}, e.At}
	result := u.names.find(d.node, r)
	if result.disabled != nil || result.node != nil && !u.testsEnabled(result.node.ID) {
		d.node.Config = d.node.Config.With("enabled", false)
	} else if model == "" || d.enabled() && u.resolve(d.node, r) == nil {
		return nil
	}
	for i := range e.Unit.Given {
		u.fillInput(d, &e.Unit.Given[i])
	}
	u.fillFromFile(d, &e.Unit.Expect)
	e.Unit.Complete(d.node)
	u.document(d)
	if !d.enabled() {
		return []*draft{d}
	}
	var drafts []*draft
	for _, tested := range u.testedModels(d, result.node) {
		drafts = append(drafts, u.forModel(*d, tested))
	}
	return drafts
}

func (u unitLoader) fillInput(d *draft, input *properties.Fixture) {
	u.fillFromFile(d, input)
	if isThis(input.Fixture) {
		return
	}
	call := u.captureRelation(d, input.Input, input.At)
	if call == nil {
		return
	}
	node := u.relationOf(d.node, call)
	if node != nil {
		input.InputID = node.ID
	}
	switch {
	case !input.FromSeed || !d.enabled():
	case node == nil || node.Kind != manifest.Seed:
		u.fail(d, diag.Errorf(input.At, "the input %s has no rows, and is not a seed", input.Input).WithHint("give it rows; 'rows: []' means none"))
	default:
		u.fail(d, u.fillFromSeed(input, node))
	}
}

func (u unitLoader) fillFromSeed(input *properties.Fixture, node *manifest.Node) error {
	file, err := seed.Read(u.ctx, u.pkg(node.Package).File(node.OriginalPath).Abs, seed.OptionsOf(node, u.Dialect))
	if err != nil {
		return err
	}
	rows, err := file.AsFixture()
	input.SetRows(rows)
	return err
}

func isThis(input manifest.Fixture) bool { return strings.TrimSpace(input.Input) == "this" }

func (u unitLoader) fillFromFile(d *draft, fixture *properties.Fixture) {
	if fixture.File == "" || fixture.Format == "dict" {
		return
	}
	name := fixture.File + "." + fixture.Format
	if file, ok := u.fixtures[inPackage{d.node.Package, name}]; ok {
		u.fill(d, fixture, file)
		return
	}
	u.fail(d, diag.Errorf(fixture.At, "there is no fixture file %s", name).WithHint("put it in the folder 'fixtures' under one of the test-paths"))
}

func (u unitLoader) fill(d *draft, fixture *properties.Fixture, file project.File) {
	text, err := file.Read()
	u.fail(d, err)
	source := trimmed(file, text)
	u.fail(d, fixture.Fill(source.Text, diag.Position{File: source.File, Line: source.Line}, u.Dialect))
}

// testedModels returns the model, or those of its versions that the test covers.
func (u unitLoader) testedModels(d *draft, model *manifest.Node) []*manifest.Node {
	include, exclude := d.entry.Unit.Versions.Strings("include"), d.entry.Unit.Versions.Strings("exclude")
	var models []*manifest.Node
	if model.Kind == manifest.Model && model.Version == nil && len(include)+len(exclude) == 0 {
		models = append(models, model)
	}
	for _, version := range u.versions[inPackage{model.Package, model.Name}] {
		label := py.Str(version.Version)
		if !slices.Contains(exclude, label) && (len(include) == 0 || slices.Contains(include, label)) {
			models = append(models, version)
		}
	}
	if len(models) == 0 {
		u.fail(d, diag.Errorf(d.node.At, "unit test '%s' covers no model", d.node.Name).
			WithHint("'model' must name a model, and 'versions' must leave some of the versions that it has"))
	}
	return models
}

// forModel makes a copy of a unit test that tests one model.
func (u unitLoader) forModel(d draft, model *manifest.Node) *draft {
	node, spec := *d.node, *d.node.Unit
	d.node, node.Unit = &node, &spec
	spec.ModelID, spec.Given = model.ID, slices.Clone(spec.Given)
	node.Parents, node.Relation = []string{model.ID}, model.Relation.Named(node.Name)
	if model.Version != nil {
		node.Version = model.Version
		node.ID += "_v" + py.Str(model.Version)
	}
	for i, input := range spec.Given {
		if isThis(input) {
			spec.Given[i].InputID = model.ID
		}
	}
	if slices.Contains(model.Macros, "macro.dbt.is_incremental") {
		u.checkIncremental(&d)
	}
	return &d
}

func (u unitLoader) checkIncremental(d *draft) {
	node := d.node
	switch incremental, decided := node.Unit.Macros.Value("is_incremental").(bool); {
	case !decided:
		u.fail(d, diag.Errorf(node.At, "unit test '%s' must say whether it tests an incremental run", node.Name).
			WithHint("add 'overrides: {macros: {is_incremental: false}}', or true"))
	case incremental && !slices.ContainsFunc(node.Unit.Given, isThis):
		u.fail(d, diag.Errorf(node.At, "unit test '%s' tests an incremental run, so it needs the rows that are already there", node.Name).
			WithHint("add 'input: this' to what it is given"))
	}
}
