package dbt

import "purlin/compiler/py"

// settings is adapter.config: the root project and its target. It never shows credentials.
type settings struct{ c *Context }

func (settings) TypeName() string { return "RuntimeConfig" }

func (s settings) Attr(name string) (py.Value, bool, error) {
	ws := s.c.env.workspace
	var value py.Value
	switch name {
	case "project_name":
		value = ws.Root.Name
	case "version":
		value = py.OrNone(ws.Root.Version)
	case "project_root":
		value = ws.Dir
	case "target_path":
		value = ws.TargetDir
	case "log_path":
		value = ws.LogDir
	case "packages_install_path":
		value = ws.PackagesDir
	case "model_paths":
		value = py.ListOf(ws.Root.ModelPaths)
	case "seed_paths":
		value = py.ListOf(ws.Root.SeedPaths)
	case "macro_paths":
		value = py.ListOf(ws.Root.MacroPaths)
	case "profile_name":
		value = ws.Target.Profile
	case "target_name":
		value = ws.Target.Name
	case "threads":
		value = int64(ws.Target.Threads)
	case "credentials":
		value = ws.Target.Public
	case "quoting":
		value = partsDict(s.c.env.quoting)
	case "flags":
		value = copyOf(ws.Root.Flags)
	case "args":
		value = s.c.invocationArgs()
	case "cli_vars":
		value = copyOf(ws.Vars)
	case "vars":
		vars := copyOf(ws.Root.Vars)
		value = py.DictOf("vars", vars, "to_dict", constant(vars))
	case "dependencies":
		value = s.dependencies()
	default:
		return nil, false, nil
	}
	return value, true, nil
}

func (s settings) dependencies() *py.Dict {
	packages := py.NewDict()
	for _, pkg := range s.c.env.workspace.Packages {
		packages.Set(pkg.Name, py.DictOf("project_name", pkg.Name, "version", py.OrNone(pkg.Version), "project_root", pkg.Dir))
	}
	return packages
}

// copyOf returns a deep copy that is never nil.
func copyOf(shared *py.Dict) py.Value {
	if shared == nil {
		return py.NewDict()
	}
	return py.DeepCopy(shared)
}

// behavior is adapter.behavior: the project's flags, each off unless it is set.
type behavior struct{ flags *py.Dict }

func (behavior) TypeName() string { return "Behavior" }

func (b behavior) Attr(name string) (py.Value, bool, error) {
	return behaviorFlag(b.flags.Bool(name)), true, nil
}

type behaviorFlag bool

func (behaviorFlag) TypeName() string { return "BehaviorFlagRendered" }

func (f behaviorFlag) Truth() bool { return bool(f) }

func (f behaviorFlag) Attr(name string) (py.Value, bool, error) {
	return bool(f), name == "no_warn" || name == "setting", nil
}
