package base

import (
	"os"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// EnvOptions say what env_var may read and who hears of it.
type EnvOptions struct {
	// AllowSecrets is for profiles.yml and packages.yml, the only places that may read a DBT_ENV_SECRET_ variable.
	AllowSecrets bool
	// Read, if set, hears of each variable read, with its value or the default that stood in for it.
	Read func(name string, value py.Value)
}

// EnvVar returns env_var(var, default).
func EnvVar(options EnvOptions) py.Func {
	return func(args py.Args) (py.Value, error) {
		var name string
		var value py.Value
		if err := args.Unpack("env_var", "var", &name, "default?", &value); err != nil {
			return nil, err
		}
		if strings.HasPrefix(name, diag.SecretPrefix) && !options.AllowSecrets {
			return nil, diag.Problemf("the secret environment variable '%s' cannot be read here", name).
				WithHint("only profiles.yml and packages.yml may read secrets, so that none ends up in SQL or an artifact")
		}
		if text, set := os.LookupEnv(name); set {
			value = text
		}
		if value == nil {
			return nil, diag.Problemf("the environment variable '%s' is required but not set", name).
				WithHint("set it, or give a default: env_var('%s', 'value')", name)
		}
		if options.Read != nil {
			options.Read(name, value)
		}
		return value, nil
	}
}

// Var returns var(var_name, default), which also has the method has_var.
// lookup finds a variable, rendering it if that is wanted. Templates may change what it returns.
// missing answers for a variable that has neither a value nor a default; if it is nil, that is an error.
// defaulted, unless it is nil, hears of each default that is taken.
func Var(lookup func(name string) (py.Value, bool, error), missing func(name string) (py.Value, error), defaulted func(name string, value py.Value)) py.Value {
	return &variables{lookup: lookup, missing: missing, defaulted: defaulted}
}

// MissingVar is the error for a variable that has neither a value nor a default.
func MissingVar(name string) *diag.Diagnostic {
	return diag.Problemf("the variable '%s' is required but not set", name).
		WithHint("set it under vars in dbt_project.yml or with --vars, or give a default: var('%s', 'value')", name)
}

type variables struct {
	lookup    func(name string) (py.Value, bool, error)
	missing   func(name string) (py.Value, error)
	defaulted func(name string, value py.Value)
}

func (*variables) TypeName() string { return "Var" }

// noDefault tells a default that was left out from None.
type noDefault struct{}

func (v *variables) Call(args py.Args) (py.Value, error) {
	var name py.Value
	var fallback py.Value = noDefault{}
	if err := args.Unpack("var", "var_name", &name, "default?", &fallback); err != nil {
		return nil, err
	}
	value, found, err := v.lookup(py.Str(name))
	if found || err != nil {
		return value, err
	}
	if _, required := fallback.(noDefault); !required {
		if v.defaulted != nil {
			v.defaulted(py.Str(name), fallback)
		}
		return fallback, nil
	}
	if v.missing == nil {
		return nil, MissingVar(py.Str(name))
	}
	return v.missing(py.Str(name))
}

func (v *variables) Attr(name string) (py.Value, bool, error) {
	if name != "has_var" {
		return nil, false, nil
	}
	return py.Func(v.has), true, nil
}

func (v *variables) has(args py.Args) (py.Value, error) {
	var name string
	if err := args.Unpack("has_var", "var_name", &name); err != nil {
		return nil, err
	}
	_, found, err := v.lookup(name)
	// Only a variable that exists can fail to render.
	return found || err != nil, nil
}
