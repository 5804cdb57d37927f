package dbt

import (
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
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
		return nil, problem("config() takes either keyword arguments or one dictionary")
	}
	for _, key := range []string{"pre_hook", "post_hook"} {
		hooks, ok := call.Get(key)
		if !ok {
			continue
		}
		if call.Has(manifest.ConfigKey(key)) {
			return nil, problem("config() was given both %s and %s", key, manifest.ConfigKey(key))
		}
		call.Delete(key)
		call.Set(manifest.ConfigKey(key), hooks)
	}
	o.c.captured.Configs = append(o.c.captured.Configs, call)
	return "", nil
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
	var err error
	required := strings.HasSuffix(method, "require")
	if required {
		err = args.Unpack(method, "name", &name, "validator?", &validator)
	} else {
		err = args.Unpack(method, "name", &name, "default?", &fallback, "validator?", &validator)
	}
	if err != nil {
		return nil, err
	}
	kind, settings := "config", o.settings()
	if strings.HasPrefix(method, "meta_") {
		kind, settings = "meta", settings.Dict("meta")
	} else {
		name = manifest.ConfigKey(name)
	}
	value, found := settings.Get(name)
	late, isText := value.(string)
	switch {
	case isText && kind == "config" && name == "snowflake_warehouse":
		value, err = o.c.withWarehouseSize(late)
	case found:
		value = o.c.unshared(kind, name, value)
	case required:
		return nil, problem("'%s' needs '%s' in its %s", o.c.referrer().Name, name, kind)
	default:
		value = fallback
	}
	if err == nil && validator != nil && (required || fallback != nil) {
		_, err = py.Call(validator, py.Positional(value))
	}
	return value, err
}

func (o configObject) persists(part string) py.Func {
	return constant(o.c.phase != parsing && o.settings().Dict("persist_docs").Bool(part))
}
