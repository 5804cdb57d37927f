package yamldoc

import (
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

// Render returns n with its text values rendered as native templates and its dates turned to ISO text, as dbt
// renders its YAML files. Keys are never rendered, nor values for whose path skip, if given, is true.
// A path holds the keys and list indexes from n down to a value, and is only valid during the call.
// Every error is reported, and the values that failed are left as written.
func Render(th *jinja.Thread, n *Node, skip func(path []string) bool) (*Node, error) {
	return n.Transform(func(path []string, scalar *Node) (*Node, error) {
		if !scalar.changesWhenRendered() || skip != nil && skip(path) {
			return scalar, nil
		}
		return scalar.render(th)
	})
}

func (n *Node) changesWhenRendered() bool {
	if text, ok := n.scalar.(string); ok {
		return jinja.HasTags(text) || strings.HasSuffix(text, "\n")
	}
	return isDate(n.scalar)
}

func isDate(value py.Value) bool {
	switch value.(type) {
	case py.Date, py.DateTime:
		return true
	}
	return false
}

func (n *Node) render(th *jinja.Thread) (*Node, error) {
	if isDate(n.scalar) {
		return n.With(strings.Replace(py.Str(n.scalar), " ", "T", 1)), nil
	}
	template, err := jinja.Parse(n.Source())
	if err != nil {
		return nil, err
	}
	value, err := th.Native(template)
	if err != nil {
		return nil, err
	}
	if undefined, ok := value.(py.Undefined); ok {
		return nil, n.Errorf("%v", undefined.Err())
	}
	if err := CheckSize(value); err != nil {
		return nil, n.Errorf("%v", err)
	}
	return n.With(value), nil
}

// Transform returns n with each scalar value replaced by what change returns for it, sharing the parts
// that stay the same. Paths and errors are as for Render.
func (n *Node) Transform(change func(path []string, scalar *Node) (*Node, error)) (*Node, error) {
	if n == nil {
		return nil, nil
	}
	t := transformer{change: change, failed: map[*Node]bool{}}
	changed := t.visit(n, make([]string, 0, 8))
	return changed, t.errs.Err()
}

type transformer struct {
	change func(path []string, scalar *Node) (*Node, error)
	errs   diag.Collector
	// failed spares the aliases of a bad value the same error again.
	failed map[*Node]bool
}

func (t *transformer) visit(n *Node, path []string) *Node {
	if n.kind == scalarKind {
		if t.failed[n] {
			return n
		}
		changed, err := t.change(path, n)
		if err != nil {
			t.failed[n] = true
			t.errs.AddAt(err, n.At)
			return n
		}
		return changed
	}
	result := n
	for i, child := range n.children {
		if n.kind == mappingKind && i%2 == 0 {
			continue
		}
		changed := t.visit(child, append(path, n.step(i)))
		if changed == child {
			continue
		}
		if result == n {
			result = &Node{At: n.At, doc: n.doc, kind: n.kind, children: slices.Clone(n.children)}
		}
		result.children[i] = changed
	}
	return result
}

// step names children[i] in a path.
func (n *Node) step(i int) string {
	if n.kind == mappingKind {
		return n.children[i-1].written
	}
	return strconv.Itoa(i)
}
