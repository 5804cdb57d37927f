package dbt

import (
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// configObject is `config`: it records settings while a node is parsed, and reads them when it runs.
type configObject struct{ c *Context }

func (configObject) TypeName() string { return "Config" }

func (o configObject) Call(args py.Args) (py.Value, error) {
	if o.c.phase != parsing {
		return "", nil
	}
	call := py.NewDict()
	if len(args.Positional) == 0 && len(args.Keywords) > 0 {
		for _, keyword := range args.Keywords {
			call.Set(keyword.Name, keyword.Value)
		}
	} else if given, ok := onlyDict(args); ok {
		call.Update(given)
	} else {
		return nil, diag.Problemf("config() takes either keyword arguments or one dictionary")
	}
	for _, key := range []string{"pre_hook", "post_hook"} {
		hooks, ok := call.Get(key)
		if !ok {
			continue
		}
		if call.Has(manifest.ConfigKey(key)) {
			return nil, diag.Problemf("config() was given both %s and %s", key, manifest.ConfigKey(key))
		}
		call.Delete(key)
		call.Set(manifest.ConfigKey(key), hooks)
	}
	if err := yamldoc.CheckSize(call); err != nil {
		return nil, err
	}
	o.c.captured.Configs = append(o.c.captured.Configs, call)
	return "", o.c.captured.checkCalls()
}

func onlyDict(args py.Args) (*py.Dict, bool) {
	if len(args.Positional) != 1 || len(args.Keywords) > 0 {
		return nil, false
	}
	dict, ok := args.Positional[0].(*py.Dict)
	return dict, ok
}

func (o configObject) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "get", "require", "meta_get", "meta_require":
		return py.Func(func(args py.Args) (py.Value, error) { return o.read(name, args) }), true, nil
	case "set":
		return py.Func(o.set), true, nil
	case "persist_relation_docs":
		return o.persists("relation"), true, nil
	case "persist_column_docs":
		return o.persists("columns"), true, nil
	case "model":
		if o.c.node == nil {
			return o.c.model(), true, nil
		}
		return o.c.env.NodeValue(o.c.node), true, nil
	}
	return nil, false, nil
}

func (o configObject) set(args py.Args) (py.Value, error) {
	var name string
	var value py.Value
	if err := args.Unpack("config.set", "name", &name, "value", &value); err != nil {
		return nil, err
	}
	return o.Call(py.Positional(py.DictOf(name, value)))
}

func (o configObject) settings() *py.Dict {
	if o.c.node == nil {
		return nil
	}
	return o.c.node.Config.Dict
}

// read is get, require, meta_get and meta_require.
func (o configObject) read(method string, args py.Args) (py.Value, error) {
	if o.c.phase == parsing {
		return "", nil
	}
	var name string
	var fallback, validator py.Value
	spec := []any{"name", &name, "default?", &fallback, "validator?", &validator}
	required := strings.HasSuffix(method, "require")
	if required {
		spec = []any{"name", &name, "validator?", &validator}
	}
	if err := args.Unpack(method, spec...); err != nil {
		return nil, err
	}
	section := "config"
	if strings.HasPrefix(method, "meta_") {
		section = "meta"
	}
	value, found, err := o.setting(section, name)
	switch {
	case !found && required:
		return nil, diag.Problemf("'%s' needs '%s' in its %s", o.c.referrer().Name, name, section)
	case !found:
		value = fallback
	}
	if err == nil && validator != nil && (required || fallback != nil) {
		_, err = py.Call(validator, py.Positional(value))
	}
	return value, err
}

// setting returns a value of the node's config, or of its meta, that a template may change.
func (o configObject) setting(section, name string) (value py.Value, found bool, err error) {
	if section == "meta" {
		value, found = o.settings().Dict("meta").Get(name)
		return o.c.unshared(section, name, value), found, nil
	}
	name = manifest.ConfigKey(name)
	value, found = o.settings().Get(name)
	if late, isText := value.(string); isText && name == "snowflake_warehouse" {
		value, err = o.c.withWarehouseSize(late)
	}
	return o.c.unshared(section, name, value), found, err
}

func (o configObject) persists(part string) py.Func {
	return constant(o.c.phase != parsing && o.settings().Dict("persist_docs").Bool(part))
}
