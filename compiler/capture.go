package compiler

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/pythonmodel"
)

// start gives a new node what its code may look at, and renders that code to find what it reads and sets.
func (l *loader) start(d *draft) {
	l.prepare(d)
	if d.broken || d.node.RawCode == "" && d.template == nil {
		return
	}
	if d.template == nil {
		template, err := parseCode(d.node)
		if d.template = template; err != nil {
			l.fail(d, err)
			return
		}
	}
	captured, err := l.Env.Capture(l.ctx, d.node, d.template)
	l.fail(d, err)
	d.absorb(captured)
	d.addCalls(captured)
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

// absorb adds what a render read to the node's dependencies. captured is nil after an error.
func (d *draft) absorb(captured *dbt.Captured) {
	if captured == nil {
		return
	}
	node := d.node
	node.Refs = append(node.Refs, captured.Refs...)
	node.Sources = append(node.Sources, captured.Sources...)
	node.Metrics = append(node.Metrics, captured.Metrics...)
	node.Functions = append(node.Functions, captured.Functions...)
	node.Macros = distinct(append(node.Macros, captured.Macros...))
	for prefix, read := range map[string]*py.Dict{"var:": captured.Vars, "env_var:": captured.EnvVars} {
		for name, value := range read.Pairs() {
			if node.Inputs == nil {
				node.Inputs = map[string]string{}
			}
			node.Inputs[prefix+py.Str(name)] = digest(value)
		}
	}
}

func (d *draft) addCalls(captured *dbt.Captured) {
	if captured == nil {
		return
	}
	for _, values := range captured.Configs {
		d.calls = append(d.calls, config.Layer{Values: values, At: d.node.At})
	}
}

func digest(value py.Value) string {
	sum := sha256.Sum256(py.AppendJSON(nil, value))
	return hex.EncodeToString(sum[:])
}

// distinct drops repeats, in place, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// captureCall evaluates a bare call such as ref('orders'). It returns nil after an error.
func (l *loader) captureCall(d *draft, call jinja.Source) *dbt.Captured {
	template, err := jinja.ParseExpression(call)
	if err != nil {
		l.fail(d, err)
		return nil
	}
	captured, err := l.Env.Capture(l.ctx, d.node, template)
	l.fail(d, err)
	return captured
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
	template, known := l.hooks.Load(sql)
	if !known {
		parsed, err := jinja.Parse(jinja.Source{Text: sql})
		if err != nil {
			return nil, err
		}
		template, _ = l.hooks.LoadOrStore(sql, parsed)
	}
	return l.Env.Capture(l.ctx, node, template.(*jinja.Template))
}
