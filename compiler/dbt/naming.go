package dbt

import (
	"context"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

type nameKey struct {
	macro  *macro
	custom py.Value
}

// Name returns a node's database, schema or alias, from the generate_COMPONENT_name macro of its package,
// the root project or dbt. Custom is what the node's config says, or nil. None gives "".
func (e *Env) Name(ctx context.Context, node *manifest.Node, component string, custom py.Value) (string, error) {
	m := e.macros.visible(node.Package, "generate_"+component+"_name")
	if m == nil {
		return "", diag.Problemf("there is no macro named 'generate_%s_name'", component)
	}
	_, isText := custom.(string)
	key, cacheable := nameKey{m, custom}, isText || custom == nil
	if cacheable {
		if name, ok := e.names.Load(key); ok {
			return name.(string), nil
		}
	}
	c := e.newContext(ctx, naming, nil)
	c.operate(m)
	subject := &nodeObject{node: node}
	value, err := c.bind(m).Call(py.Positional(custom, subject))
	if err != nil {
		return "", err
	}
	name := strings.TrimSpace(py.TextOf(value))
	// A macro that did not look at the node would say the same for any other.
	if cacheable && !subject.seen {
		e.names.Store(key, name)
	}
	return name, nil
}
