package dbt

import (
	"os"

	"purlin/compiler/dbt/base"
	"purlin/compiler/py"
)

// Unset stands among the captured variables for one that has no value.
type Unset struct{ Default py.Value }

func (c *Context) varFunction() py.Value {
	if c.phase == parsing {
		// A missing var stops only the nodes that are run.
		missing := func(string) (py.Value, error) { return nil, nil }
		return base.Var(c.lookupVar, missing, func(name string, value py.Value) { record(&c.captured.Vars, name, Unset{value}) })
	}
	return base.Var(c.lookupVar, nil, nil)
}

func (c *Context) lookupVar(name string) (py.Value, bool, error) {
	value, found := c.env.workspace.Var(c.pkg, name)
	if overrides := c.options.Overrides; overrides != nil && overrides.Vars.Has(name) {
		value, found = overrides.Vars.Value(name), true
	}
	if !found {
		if c.phase == parsing {
			record(&c.captured.Vars, name, Unset{})
		}
		return nil, false, nil
	}
	if c.phase == describing {
		return py.DeepCopy(value), true, nil
	}
	record(&c.captured.Vars, name, value)
	// Only a value that is itself a string is rendered, not the strings within a list.
	if text, ok := value.(string); ok {
		rendered, err := c.renderCalled(text)
		return rendered, true, err
	}
	return c.unshared("var", name, value), true, nil
}

func (c *Context) envVarFunction() py.Value {
	read := base.EnvVar(base.EnvOptions{Read: func(name string, value py.Value) {
		if _, isSet := os.LookupEnv(name); !isSet {
			value = Unset{value}
		}
		record(&c.captured.EnvVars, name, value)
	}})
	overrides := c.options.Overrides
	if overrides == nil {
		return read
	}
	return py.Func(func(args py.Args) (py.Value, error) {
		var name, fallback py.Value
		if err := args.Unpack("env_var", "var", &name, "default?", &fallback); err != nil {
			return nil, err
		}
		if value, ok := overrides.EnvVars.Get(name); ok {
			return value, nil
		}
		return read(args)
	})
}

func record(inputs **py.Dict, name string, value py.Value) {
	if *inputs == nil {
		*inputs = py.NewDict()
	}
	(*inputs).Set(name, value)
}
