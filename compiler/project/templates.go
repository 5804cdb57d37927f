package project

import (
	"context"
	"slices"
	"strings"

	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// globals are what templates see in the files that are read before any resource.
type globals struct {
	names  map[string]py.Value
	caller jinja.Globals
}

func (g globals) Lookup(name string) (py.Value, bool) {
	if value, found := g.names[name]; found {
		return value, true
	}
	if value, found := base.Lookup(name); found || g.caller == nil {
		return value, found
	}
	return g.caller.Lookup(name)
}

// newThread starts a thread for such files. Its var() knows only --vars: the project's own are not read yet.
func newThread(ctx context.Context, options Options, env base.EnvOptions, target *Target) *jinja.Thread {
	g := globals{names: map[string]py.Value{"env_var": base.EnvVar(env)}, caller: options.Context}
	thread := jinja.NewThread(ctx, g, jinja.Options{})
	if target != nil {
		g.names["target"] = target.Public
	}
	g.names["var"] = base.Var(func(name string) (py.Value, bool, error) {
		value, found := options.Vars.Get(name)
		text, _ := value.(string)
		if !jinja.HasTags(text) {
			return py.DeepCopy(value), found, nil
		}
		template, err := jinja.Parse(jinja.Source{File: "--vars", Text: text})
		if err == nil {
			text, err = thread.Render(template)
		}
		return text, true, err
	}, func(name string) (py.Value, error) {
		return nil, base.MissingVar(name).WithHint("this file sees only the variables of --vars: set it there, or give a default")
	}, nil)
	return thread
}

// render renders a file that may use target, once that is known, and may not read secrets.
func (l *loader) render(n *yamldoc.Node, skip func(path []string) bool) *yamldoc.Node {
	rendered, err := yamldoc.Render(newThread(l.ctx, l.options, base.EnvOptions{}, l.ws.Target), n, skip)
	l.errs.Add(err)
	return rendered
}

// RenderWithSecrets renders part of profiles.yml or packages.yml, the files that may read secret variables.
func RenderWithSecrets(ctx context.Context, options Options, n *yamldoc.Node) (*yamldoc.Node, error) {
	var read []string
	thread := newThread(ctx, options, base.EnvOptions{AllowSecrets: true, Read: func(name string, value py.Value) {
		if strings.HasPrefix(name, diag.SecretPrefix) {
			read = append(read, py.Str(value))
		}
	}}, nil)
	return n.Transform(func(_ []string, scalar *yamldoc.Node) (*yamldoc.Node, error) {
		read = read[:0]
		rendered, err := yamldoc.Render(thread, scalar, nil)
		// A secret that a filter has changed would get past the mask, so what it became is a secret too.
		if err == nil && slices.ContainsFunc(read, func(secret string) bool { return !strings.Contains(rendered.Text(), secret) }) {
			hide(options.Secrets, rendered.Text())
		}
		return rendered, err
	})
}
