package dbt

import (
	"cmp"
	"errors"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// member computes one of the context's own names when a template uses it.
type member func(*Context) py.Value

// method makes a member of a function.
func method(function func(*Context, py.Args) (py.Value, error)) member {
	return func(c *Context) py.Value {
		return py.Func(func(args py.Args) (py.Value, error) { return function(c, args) })
	}
}

func none(*Context) py.Value { return nil }

// target is a copy for each context, since packages keep a node's own state in it.
func (c *Context) target() py.Value { return c.unshared("target", "", c.env.workspace.Target.Public) }

func memberTable() map[string]member {
	return map[string]member{
		"ref":      func(c *Context) py.Value { return refFunction{c} },
		"source":   method((*Context).source),
		"metric":   method((*Context).metric),
		"function": method((*Context).function),
		"config":   func(c *Context) py.Value { return configObject{c} },
		"var":      (*Context).varFunction,
		"env_var":  (*Context).envVarFunction,

		"this":           (*Context).this,
		"model":          (*Context).model,
		"database":       (*Context).database,
		"schema":         (*Context).schema,
		"pre_hooks":      func(c *Context) py.Value { return c.hooks("pre-hook") },
		"post_hooks":     func(c *Context) py.Value { return c.hooks("post-hook") },
		"sql":            none,
		"compiled_code":  none,
		"defer_relation": (*Context).deferRelation,

		"execute":              func(c *Context) py.Value { return c.phase == running },
		"target":               (*Context).target,
		"env":                  (*Context).target,
		"project_name":         func(c *Context) py.Value { return c.env.macros.rootName },
		"thread_id":            func(c *Context) py.Value { return cmp.Or(c.options.ThreadID, mainThread) },
		"graph":                (*Context).graph,
		"selected_resources":   (*Context).selectedResources,
		"invocation_args_dict": (*Context).invocationArgs,
		"dbt_metadata_envs":    func(*Context) py.Value { return manifest.CustomEnv() },
		"context":              func(c *Context) py.Value { return namespace{c: c, kind: ofContext} },
		"builtins":             func(c *Context) py.Value { return namespace{c: c, kind: ofBuiltins} },

		"adapter": func(c *Context) py.Value { return adapter{c} },
		"api":     func(c *Context) py.Value { return api{c.env} },
		"column":  func(c *Context) py.Value { return columnClass{c.env} },
		"sql_now": func(c *Context) py.Value { return c.env.dialect.Adapter.Now },

		"store_result":     method((*Context).storeResult),
		"store_raw_result": method((*Context).storeRawResult),
		"load_result":      method((*Context).loadResult),
		"load_agate_table": method((*Context).loadAgateTable),

		"log":                   func(c *Context) py.Value { return c.env.invocation.logFunc(c.node) },
		"print":                 func(c *Context) py.Value { return c.env.invocation.printFunc(c.node) },
		"render":                method((*Context).renderText),
		"write":                 method((*Context).write),
		"exceptions":            func(c *Context) py.Value { return exceptions{c} },
		"validation":            func(*Context) py.Value { return py.DictOf("any", anyOf{}) },
		"try_or_compiler_error": method((*Context).tryOrCompilerError),
		"adapter_macro":         method((*Context).adapterMacro),
		"submit_python_job":     method((*Context).submitPythonJob),
	}
}

func (c *Context) database() py.Value {
	if c.node == nil {
		return py.OrNone(c.env.workspace.Target.Database)
	}
	return py.OrNone(c.node.Relation.Database)
}

func (c *Context) schema() py.Value {
	if c.node == nil {
		return c.env.workspace.Target.Schema
	}
	return c.node.Relation.Schema
}

func (c *Context) hooks(key string) py.Value {
	if c.node == nil {
		return nil
	}
	if c.node.Kind == manifest.Test {
		return py.NewList()
	}
	return c.ownCopy("hooks", key, func() py.Value {
		hooks := py.NewList()
		for _, hook := range c.node.Config.Hooks(key) {
			hooks.Items = append(hooks.Items, py.DictOf("sql", hook.SQL, "transaction", hook.Transaction))
		}
		return hooks
	})
}

func (c *Context) selectedResources() py.Value {
	if c.phase != running {
		return py.NewList()
	}
	return c.env.selected()
}

func (c *Context) invocationArgs() py.Value {
	return c.ownCopy("invocation", "args", func() py.Value {
		args := py.DictOf("which", c.env.invocation.Which)
		args.Update(c.env.invocation.Args)
		return py.DeepCopy(args)
	})
}

func (c *Context) renderText(args py.Args) (py.Value, error) {
	var text py.Value
	if err := args.Unpack("render", "string", &text); err != nil {
		return nil, err
	}
	return c.renderCalled(py.Str(text))
}

// renderCalled renders text for var() or render(). It has no file of its own, so its problem is placed at the user's call.
func (c *Context) renderCalled(text string) (string, error) {
	rendered, err := c.Render(jinja.Source{Text: text})
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok && problem.File == "" {
		if at := c.thread.Position(); at.File != "" && !strings.HasPrefix(at.File, diag.BuiltIn) {
			placed := *problem
			placed.Position = at
			return "", &placed
		}
	}
	return rendered, err
}

// write hands a node's main statement to the runner, which keeps it under target/run.
func (c *Context) write(args py.Args) (py.Value, error) {
	keep, ok := c.runnerBuiltin("write")
	if !ok {
		return "", nil
	}
	_, err := py.Call(keep, args)
	return "", err
}

func (c *Context) loadAgateTable(args py.Args) (py.Value, error) {
	load, ok := c.runnerBuiltin("load_agate_table")
	if !ok || c.node == nil || c.node.Kind != manifest.Seed {
		return nil, diag.Problemf("load_agate_table() works only while a seed is being built")
	}
	return py.Call(load, args)
}

func (*Context) adapterMacro(py.Args) (py.Value, error) {
	return nil, diag.Problemf("adapter_macro() was removed from dbt").WithHint("write adapter.dispatch('NAME', 'PACKAGE')(...)")
}

func (*Context) submitPythonJob(py.Args) (py.Value, error) {
	return nil, diag.Problemf("purlin does not run Python models")
}
