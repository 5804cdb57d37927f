package dbt

import (
	"context"

	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

// Properties returns a thread that renders a package's property files. They see no macros. Extra may be nil.
func (e *Env) Properties(ctx context.Context, packageName string, extra jinja.Globals) *jinja.Thread {
	c := &Context{env: e, phase: describing, pkg: packageName}
	c.thread = jinja.NewThread(ctx, propertyGlobals{c, extra}, jinja.Options{})
	return c.thread
}

type propertyGlobals struct {
	c     *Context
	extra jinja.Globals
}

func (g propertyGlobals) Lookup(name string) (py.Value, bool) {
	if g.extra != nil {
		if value, ok := g.extra.Lookup(name); ok {
			return value, true
		}
	}
	switch name {
	case "var", "env_var", "target", "project_name", "thread_id", "log", "print":
	default:
		if g.c.env.members[name] != nil {
			return nil, false
		}
	}
	return g.c.lookupMember(name)
}
