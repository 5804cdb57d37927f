package selection

import (
	"maps"
	"slices"
	"strconv"

	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/dag"
)

func definitionsFile() diag.Position { return diag.Position{File: "selectors.yml"} }

// definitions reads the selectors of selectors.yml.
type definitions struct {
	written  map[string]py.Value
	indirect dag.Indirect
	// read has each selector once it is read, and nil for one that is being read.
	read    map[string]dag.Selector
	current string
}

// named returns a selector of selectors.yml. Without a name it returns the default one, or nil.
func named(file *py.Dict, name string, indirect dag.Indirect) (dag.Selector, error) {
	d := definitions{written: map[string]py.Value{}, indirect: indirect, read: map[string]dag.Selector{}}
	var defaults []string
	for _, item := range file.List("selectors") {
		entry, _ := item.(*py.Dict)
		if entry.Text("name") == "" || entry.Value("definition") == nil {
			return nil, diag.Errorf(definitionsFile(), "each selector needs a name and a definition, but one is %s", py.Repr(item))
		}
		d.written[entry.Text("name")] = entry.Value("definition")
		if entry.Bool("default") {
			defaults = append(defaults, entry.Text("name"))
		}
	}
	switch {
	case len(defaults) > 1:
		return nil, diag.Errorf(definitionsFile(), "both '%s' and '%s' are the default selector", defaults[0], defaults[1])
	case name != "":
		return d.selector(name)
	case len(defaults) == 1:
		return d.selector(defaults[0])
	}
	return nil, nil
}

func (d definitions) errorf(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(definitionsFile(), "in selector '%s': "+format, append([]any{d.current}, args...)...)
}

func (d definitions) selector(name string) (dag.Selector, error) {
	written, ok := d.written[name]
	if !ok {
		return nil, diag.Errorf(definitionsFile(), "there is no selector '%s'", name).
			WithHint("define it there, or name nodes with --select").Suggest(name, maps.Keys(d.written))
	}
	if selector, seen := d.read[name]; seen {
		if selector == nil {
			return nil, d.errorf("'%s' is defined in terms of itself", name)
		}
		return selector, nil
	}
	d.read[name], d.current = nil, name
	selector, err := d.parse(written)
	d.read[name] = selector
	return selector, err
}

func (d definitions) parse(written py.Value) (dag.Selector, error) {
	if term, ok := written.(string); ok {
		criterion, err := dag.ParseCriterion(term, d.indirect)
		if err != nil {
			return nil, d.errorf("%v", err)
		}
		return criterion, nil
	}
	fields, _ := written.(*py.Dict)
	switch {
	case fields.Has("union") && !fields.Has("intersection"):
		return d.combination(fields, "union", dag.Union)
	case fields.Has("intersection") && !fields.Has("union"):
		return d.combination(fields, "intersection", dag.Intersection)
	case fields.Len() == 1 && !fields.Has("exclude"):
		method := py.Str(fields.Keys()[0])
		return d.criterion(py.DictOf("method", method, "value", fields.Value(method)))
	case fields.Text("method") == "selector":
		return d.selector(fields.Text("value"))
	case fields.Has("method") && fields.Has("value"):
		criterion, err := d.criterion(fields)
		if err != nil {
			return nil, err
		}
		return d.without(criterion, fields)
	}
	return nil, d.errorf("%s is not a definition", py.Repr(written)).
		WithHint("write a selector as on the command line, or give a union, an intersection, or a method and a value")
}

func (d definitions) combination(fields *py.Dict, key string, operator dag.Operator) (dag.Selector, error) {
	if fields.Has("exclude") {
		return nil, d.errorf("exclude stands beside %s", key).WithHint("make it an item of the %s", key)
	}
	combination := &dag.Combination{Operator: operator}
	var exclusions *py.Dict
	for _, item := range fields.List(key) {
		// As in dbt, an item that has exclude is only an exclusion, whatever else it holds.
		if entry, _ := item.(*py.Dict); entry.Has("exclude") {
			if exclusions != nil {
				return nil, d.errorf("a %s has two excludes", key).WithHint("list everything under one")
			}
			exclusions = entry
			continue
		}
		part, err := d.parse(item)
		if err != nil {
			return nil, err
		}
		combination.Parts = append(combination.Parts, part)
	}
	return d.without(combination, exclusions)
}

// without takes from a selector what fields lists under exclude.
func (d definitions) without(selector dag.Selector, fields *py.Dict) (dag.Selector, error) {
	difference := &dag.Combination{Operator: dag.Difference, Parts: []dag.Selector{selector}}
	for _, item := range fields.List("exclude") {
		part, err := d.parse(item)
		if err != nil {
			return nil, err
		}
		difference.Parts = append(difference.Parts, part)
	}
	return difference, nil
}

func (d definitions) criterion(fields *py.Dict) (dag.Selector, error) {
	c := &dag.Criterion{
		Method: fields.Text("method"), Value: fields.Text("value"),
		ChildrensParents: fields.Bool("childrens_parents"), Indirect: d.indirect,
	}
	if mode := fields.Text("indirect_selection"); mode != "" {
		if c.Indirect = dag.Indirect(mode); !isIndirect(c.Indirect) {
			return nil, d.errorf("indirect_selection must be eager, buildable, cautious or empty, not '%s'", mode)
		}
	}
	var err error
	if c.Parents, err = d.depth(fields, "parents"); err != nil {
		return nil, err
	}
	c.Children, err = d.depth(fields, "children")
	return c, err
}

// depth reads parents and parents_depth, or the same for children.
func (d definitions) depth(fields *py.Dict, key string) (int, error) {
	written := fields.Text(key + "_depth")
	switch {
	case !fields.Bool(key):
		return 0, nil
	case slices.Contains([]string{"", "0"}, written):
		// dbt reads a depth of 0 as none given.
		return dag.Unlimited, nil
	}
	depth, err := strconv.Atoi(written)
	if err != nil || depth < 0 {
		return 0, d.errorf("%s_depth must be a whole number, not '%s'", key, written)
	}
	return depth, nil
}
