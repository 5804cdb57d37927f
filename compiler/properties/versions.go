package properties

import (
	"cmp"
	"slices"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// model returns a model's entry, or one for each of its versions.
func (r *Reader) model(f yamldoc.Fields) []*Entry {
	shared := r.patch(manifest.Model, f.Text("name", ""), f)
	var versions []*Entry
	seen := map[string]bool{}
	for _, item := range f.List("versions") {
		own := yamldoc.Read(item, "a version", r.Errors)
		if !own.Require("v") {
			continue
		}
		version := r.version(*shared, f, own)
		if label := py.Str(version.Version); seen[label] {
			r.Errors.Add(item.Errorf("model '%s' has version %s twice", shared.Name, label).WithHint("give each version its own v"))
		} else {
			seen[label] = true
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return []*Entry{shared}
	}
	latest := r.latest(f.Node.Get("latest_version"), versions)
	latest.FileNames = append(latest.FileNames, shared.Name)
	for _, version := range versions {
		version.LatestVersion = latest.Version
	}
	return versions
}

func (r *Reader) latest(named *yamldoc.Node, versions []*Entry) *Entry {
	if !named.IsNull() {
		i := slices.IndexFunc(versions, func(e *Entry) bool { return py.Str(e.Version) == py.Str(named.Value()) })
		if i >= 0 {
			return versions[i]
		}
		r.Errors.Add(named.Errorf("model '%s' has no version %s", versions[0].Name, named.Text()).WithHint("latest_version must be the v of one of its versions"))
	}
	return slices.MaxFunc(versions, func(a, b *Entry) int { return manifest.CompareVersions(a.Version, b.Version) })
}

// version turns a copy of the model's entry into that of one version.
func (r *Reader) version(e Entry, model, own yamldoc.Fields) *Entry {
	e.At = own.Node.At
	e.Version = own.Node.Get("v").Value()
	e.FileNames = []string{own.Text("defined_in", e.Name+"_v"+py.Str(e.Version))}
	e.Description = cmp.Or(description(own), e.Description)
	e.DeprecationDate = r.deprecationDate(own)
	if constraints := r.constraints(own); len(constraints) > 0 {
		e.Constraints = constraints
	}
	specific := r.entry(manifest.Model, e.Name, own)
	r.moveIntoConfig(specific, own, "docs", "access")
	e.Config.Values = mergeDeeply(e.Config.Values, specific.Config.Values)
	e.Config.Doc = cmp.Or(specific.Config.Doc, e.Config.Doc)

	e.Tests = nil
	r.addColumns(&e, r.versionColumns(model, own), model.Bool("quote_columns", false))
	tested := model
	if own.Node.Get("data_tests") != nil || own.Node.Get("tests") != nil {
		tested = own
	}
	e.Tests = append(e.Tests, r.tests(tested, "", nil)...)
	return &e
}

// versionColumns returns the model's columns that a version includes, and then its own.
func (r *Reader) versionColumns(model, version yamldoc.Fields) []*yamldoc.Node {
	var rule *yamldoc.Node
	var own []*yamldoc.Node
	for _, item := range version.List("columns") {
		switch {
		case item.Get("include") == nil:
			own = append(own, item)
		case rule != nil:
			r.Errors.Add(item.Errorf("a version can have only one 'include'").WithHint("join the two into one item"))
		default:
			rule = item
		}
	}
	choice := yamldoc.Read(rule, "a version's columns", r.Errors)
	include, exclude := choice.Texts("include", "all"), choice.Texts("exclude")
	all := !rule.Get("include").IsSequence()
	if all {
		choice.OneOf("include", "all", "all", "*")
	}
	inherited := slices.DeleteFunc(slices.Clone(model.List("columns")), func(column *yamldoc.Node) bool {
		name := column.Get("name").Text()
		return !all && !slices.Contains(include, name) || slices.Contains(exclude, name)
	})
	return append(inherited, own...)
}

// mergeDeeply joins a version's config with its model's: mappings merge, and lists add up with the version's first.
func mergeDeeply(general, specific *py.Dict) *py.Dict {
	merged := py.NewDict()
	merged.Update(general)
	for key, value := range specific.Pairs() {
		old, _ := merged.Get(key)
		switch v := value.(type) {
		case *py.Dict:
			oldDict, _ := old.(*py.Dict)
			value = mergeDeeply(oldDict, v)
		case *py.List:
			if oldList, ok := old.(*py.List); ok {
				value = py.NewList(slices.Concat(v.Items, oldList.Items)...)
			}
		}
		merged.Set(key, value)
	}
	return merged
}
