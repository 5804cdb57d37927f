package selection

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

// definitions reads the selectors of selectors.yml.
type definitions struct {
	written  map[string]*yamldoc.Node
	indirect dag.Indirect
	// read has each selector once it is read, and nil for one that is being read.
	read   map[string]dag.Selector
	places map[*dag.Criterion]diag.Position
}

// named returns the selector of selectors.yml that the request names, or else the default one, or nil.
func (s *selector) named(indirect dag.Indirect) (dag.Selector, error) {
	d := definitions{written: map[string]*yamldoc.Node{}, indirect: indirect, read: map[string]dag.Selector{}, places: s.places}
	var fallback string
	for _, entry := range items(s.Definitions.Get("selectors")) {
		name := text(entry, "name")
		if name == "" || entry.Get("definition").IsNull() {
			return nil, entry.Errorf("each selector needs a name and a definition").WithHint("write it as {name: daily, definition: 'tag:daily'}")
		}
		if d.written[name] = entry.Get("definition"); !isSet(entry, "default") {
			continue
		}
		if fallback != "" {
			return nil, entry.Get("default").Errorf("both '%s' and '%s' are the default selector", fallback, name).WithHint("keep 'default: true' on one")
		}
		fallback = name
	}
	if name := cmp.Or(s.Selector, fallback); name != "" {
		return d.selector(name, diag.Position{File: "selectors.yml"})
	}
	return nil, nil
}

// text spells a value as Python does, so that yes is True.
func text(mapping *yamldoc.Node, key string) string { return py.TextOf(mapping.Get(key).Value()) }

func isSet(mapping *yamldoc.Node, key string) bool { return py.Truth(mapping.Get(key).Value()) }

// items lets a list of one go without brackets.
func items(n *yamldoc.Node) []*yamldoc.Node {
	if n.IsNull() || n.IsSequence() {
		return n.Items()
	}
	return []*yamldoc.Node{n}
}

func (d definitions) selector(name string, askedAt diag.Position) (dag.Selector, error) {
	written, ok := d.written[name]
	if !ok {
		return nil, diag.Errorf(askedAt, "there is no selector '%s'", name).
			WithHint("define it there, or name nodes with --select").Suggest(name, maps.Keys(d.written))
	}
	if selector, seen := d.read[name]; seen {
		if selector == nil {
			return nil, diag.Errorf(askedAt, "selector '%s' is defined in terms of itself", name).WithHint("name nodes or another selector here")
		}
		return selector, nil
	}
	d.read[name] = nil
	selector, err := d.parse(written)
	d.read[name] = selector
	return selector, err
}

func (d definitions) parse(n *yamldoc.Node) (dag.Selector, error) {
	has := func(key string) bool { return n.Get(key) != nil }
	switch {
	case n.IsScalar():
		return d.term(n)
	case has("union") && !has("intersection"):
		return d.combination(n, "union", dag.Union)
	case has("intersection") && !has("union"):
		return d.combination(n, "intersection", dag.Intersection)
	case n.IsMapping() && n.Len() == 1 && !has("exclude"):
		method := slices.Collect(n.Keys())[0]
		return d.criterion(n.With(py.DictOf("method", method, "value", n.Get(method).Value())))
	case text(n, "method") == "selector":
		return d.selector(text(n, "value"), n.At)
	case has("method") && has("value"):
		criterion, err := d.criterion(n)
		if err != nil {
			return nil, err
		}
		return d.without(criterion, n)
	}
	return nil, n.Errorf("%s is not a definition of a selector", py.Repr(n.Value())).
		WithHint("write a selector as on the command line, or give a union, an intersection, or a method and a value")
}

func (d definitions) term(n *yamldoc.Node) (dag.Selector, error) {
	criterion, err := dag.ParseCriterion(n.Text(), d.indirect)
	if err != nil {
		return nil, n.Errorf("%v", err)
	}
	d.places[criterion] = n.At
	return criterion, nil
}

func (d definitions) combination(n *yamldoc.Node, key string, operator dag.Operator) (dag.Selector, error) {
	if exclude := n.Key("exclude"); exclude != nil {
		return nil, exclude.Errorf("exclude stands beside %s", key).WithHint("make it an item of the %s", key)
	}
	combination := &dag.Combination{Operator: operator}
	var exclusions *yamldoc.Node
	for _, item := range items(n.Get(key)) {
		// As in dbt, an item that has exclude is only an exclusion, whatever else it holds.
		if item.Get("exclude") != nil {
			if exclusions != nil {
				return nil, item.Errorf("this %s has two excludes", key).WithHint("list everything under one")
			}
			exclusions = item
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

// without takes from a selector what n lists under exclude.
func (d definitions) without(selector dag.Selector, n *yamldoc.Node) (dag.Selector, error) {
	difference := &dag.Combination{Operator: dag.Difference, Parts: []dag.Selector{selector}}
	for _, item := range items(n.Get("exclude")) {
		part, err := d.parse(item)
		if err != nil {
			return nil, err
		}
		difference.Parts = append(difference.Parts, part)
	}
	return difference, nil
}

func (d definitions) criterion(n *yamldoc.Node) (_ dag.Selector, err error) {
	c := &dag.Criterion{
		Method: text(n, "method"), Value: text(n, "value"), ChildrensParents: isSet(n, "childrens_parents"),
		Indirect: cmp.Or(dag.Indirect(text(n, "indirect_selection")), d.indirect),
	}
	d.places[c] = n.At
	if !isIndirect(c.Indirect) {
		return nil, n.Get("indirect_selection").Errorf("indirect_selection must be eager, buildable, cautious or empty, not '%s'", c.Indirect)
	}
	if c.Parents, err = depth(n, "parents"); err != nil {
		return nil, err
	}
	c.Children, err = depth(n, "children")
	return c, err
}

// depth reads parents and parents_depth, or the same for children.
func depth(n *yamldoc.Node, key string) (int, error) {
	if !isSet(n, key) {
		return 0, nil
	}
	written := cmp.Or(text(n, key+"_depth"), "0")
	levels, err := strconv.Atoi(written)
	if err != nil || levels < 0 {
		return 0, n.Get(key+"_depth").Errorf("%s_depth must be a whole number, not '%s'", key, written)
	}
	// dbt reads a depth of 0 as none given.
	return cmp.Or(levels, dag.Unlimited), nil
}
