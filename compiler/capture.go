package compiler

import (
	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/pythonmodel"
)

// start gives a new node what its code may look at, and renders that code to find what it reads and sets.
func (l *loader) start(d *draft) {
	l.prepare(d)
	if d.broken || d.node.RawCode == "" {
		return
	}
	var err error
	if d.template, err = parseCode(d.node); err != nil {
		l.fail(d, err)
		return
	}
	d.take(l.capture(d, d.template))
}

// capture renders a template of a node. After an error it returns what was read until then.
func (l *loader) capture(d *draft, template *jinja.Template) *dbt.Captured {
	captured, err := l.Env.Capture(l.ctx, d.node, template)
	l.fail(d, err)
	return captured
}

// captureSource is capture for what is still to be parsed. It returns nil if that fails.
func (l *loader) captureSource(d *draft, parse func(jinja.Source) (*jinja.Template, error), source jinja.Source) *dbt.Captured {
	template, err := parse(source)
	if err != nil {
		l.fail(d, err)
		return nil
	}
	return l.capture(d, template)
}

// prepare gives a node the config of its folder, and the relation that it would have if nothing renamed it.
func (l *loader) prepare(d *draft) {
	node, target := d.node, l.Workspace.Target
	node.LoadedAt = l.invocation.StartedAt
	node.Relation = dialect.Relation{Database: target.Database, Schema: target.Schema, Identifier: node.Name, Quoted: l.quoting()}
	l.fail(d, l.configs.Apply(node, config.Layer{}, nil))
}

// parseCode parses a node's SQL, or what stands for its Python while loading.
func parseCode(node *manifest.Node) (*jinja.Template, error) {
	code := node.RawCode
	if node.Language == "python" {
		code = pythonmodel.Calls(code)
	}
	return jinja.Parse(sourceAt(node.At, code))
}

// captureCall evaluates a bare call such as ref('orders').
func (l *loader) captureCall(d *draft, call jinja.Source) *dbt.Captured {
	return l.captureSource(d, jinja.ParseExpression, call)
}

// captureRelation is captureCall for a call that must name one relation.
func (l *loader) captureRelation(d *draft, call string, at diag.Position) *dbt.Captured {
	captured := l.captureCall(d, sourceAt(at, call))
	if captured != nil && len(captured.Refs)+len(captured.Sources) == 0 {
		l.fail(d, diag.Errorf(at, "%s does not name a relation", call).WithHint("write ref('MODEL') or source('SOURCE', 'TABLE')"))
		return nil
	}
	return captured
}

// captureHooks adds what a node's hooks read to its dependencies.
func (l *loader) captureHooks(d *draft) {
	for _, when := range []string{"pre-hook", "post-hook"} {
		for _, hook := range d.node.Config.Hooks(when) {
			if !jinja.HasTags(hook.SQL) {
				continue
			}
			captured, err := l.captureHook(d.node, hook.SQL)
			d.absorb(captured)
			for _, problem := range diag.From(err, d.node.At) {
				inHook := *problem
				inHook.Message = "in a " + when + ": " + problem.Message
				l.fail(d, &inHook)
			}
		}
	}
}

// captureHook renders one hook. Its text has no file of its own, so its problems are placed at the node.
func (l *loader) captureHook(node *manifest.Node, sql string) (*dbt.Captured, error) {
	template, err := l.Env.Template(jinja.Source{Text: sql})
	if err != nil {
		return nil, err
	}
	return l.Env.Capture(l.ctx, node, template)
}
