package selection

import (
	"strconv"

	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

// Expanded returns the selectors of selectors.yml by name, as manifest.json has them: every term is a method and a value,
// and a selector that names an earlier one has its definition. What is not valid stays as written, and fails when it is used.
func Expanded(file *yamldoc.Node) *py.Dict {
	byName := py.NewDict()
	for _, item := range items(file.Get("selectors")) {
		if selector, ok := item.Value().(*py.Dict); ok {
			// Selectors that each name the one before twice grow as aliases do.
			if expanded := expand(selector.Value("definition"), byName); yamldoc.CheckSize(expanded) == nil {
				selector.Set("definition", expanded)
			}
			byName.Set(selector.Text("name"), selector)
		}
	}
	return byName
}

func expand(written py.Value, earlier *py.Dict) py.Value {
	if term, ok := written.(string); ok {
		return expandTerm(term)
	}
	fields, _ := written.(*py.Dict)
	for _, key := range []string{"union", "intersection", "exclude"} {
		if !fields.Has(key) || fields.Has("method") {
			continue
		}
		parts := py.NewList()
		for _, part := range fields.List(key) {
			parts.Items = append(parts.Items, expand(part, earlier))
		}
		return py.DictOf(key, parts)
	}
	if fields.Len() == 1 {
		method := fields.Keys()[0]
		return py.DictOf("method", method, "value", fields.Value(py.Str(method)))
	}
	if named := earlier.Dict(fields.Text("value")); named != nil && fields.Text("method") == "selector" {
		return named.Value("definition")
	}
	return written
}

func expandTerm(term string) py.Value {
	c, err := dag.ParseCriterion(term, "")
	if err != nil {
		return term
	}
	fields := py.DictOf("method", methodOf(c), "value", c.Value)
	if c.ChildrensParents {
		fields.Set("childrens_parents", true)
	}
	setDepth(fields, "parents", c.Parents)
	setDepth(fields, "children", c.Children)
	return fields
}

func setDepth(fields *py.Dict, key string, depth int) {
	if depth == 0 {
		return
	}
	fields.Set(key, true)
	if depth != dag.Unlimited {
		fields.Set(key+"_depth", strconv.Itoa(depth))
	}
}
