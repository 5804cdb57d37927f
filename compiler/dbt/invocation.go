package dbt

import (
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Invocation is one run of a command.
type Invocation struct {
	ID        string
	StartedAt time.Time
	// Which is the command's name.
	Which string
	// Args is invocation_args_dict; flags is its upper-cased view.
	Args               *py.Dict
	FullRefresh, Empty bool
	// Sample, if set, is the period to which models and snapshots limit the inputs that have an event_time.
	Sample *Batch
	// Log receives what templates write. The level is debug, info or print, and node may be nil.
	Log func(node *manifest.Node, level, text string)
	// Warn reports a warning, or returns it when warnings are errors.
	Warn func(*diag.Diagnostic) error
}

const mainThread = "MainThread"

// Globals returns what templates can know before a project is loaded.
func (i *Invocation) Globals() jinja.Globals { return invocationGlobals{i} }

type invocationGlobals struct{ *Invocation }

func (g invocationGlobals) Lookup(name string) (py.Value, bool) {
	switch name {
	case "flags":
		return flags(g), true
	case "invocation_id":
		return g.ID, true
	case "run_started_at":
		return py.NewDateTime(g.StartedAt.UTC(), true), true
	case "thread_id":
		return mainThread, true
	case "log":
		return g.logFunc(nil), true
	case "print":
		return g.printFunc(nil), true
	}
	return lateWarehouseSize(name)
}

func (i *Invocation) logFunc(node *manifest.Node) py.Func {
	return func(args py.Args) (py.Value, error) {
		var message, info py.Value
		if err := args.Unpack("log", "msg", &message, "info?", &info); err != nil {
			return nil, err
		}
		level := "debug"
		if py.Truth(info) {
			level = "info"
		}
		i.Log(node, level, py.Str(message))
		return "", nil
	}
}

func (i *Invocation) printFunc(node *manifest.Node) py.Func {
	return func(args py.Args) (py.Value, error) {
		var message py.Value
		if err := args.Unpack("print", "msg", &message); err != nil {
			return nil, err
		}
		i.Log(node, "print", py.Str(message))
		return "", nil
	}
}

// flags is the `flags` of templates.
type flags struct{ *Invocation }

func (flags) TypeName() string { return "Namespace" }

func (f flags) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "WHICH":
		return f.Which, true, nil
	case "FULL_REFRESH":
		return f.FullRefresh, true, nil
	case "EMPTY":
		return f.Empty, true, nil
	case "STORE_FAILURES", "FAIL_FAST", "DEBUG", "QUIET":
		return f.Args.Bool(strings.ToLower(name)), true, nil
	case "WARN_ERROR", "NO_PRINT", "TARGET_PATH":
		return f.Args.Value(strings.ToLower(name)), true, nil
	}
	value, found := f.Args.Get(strings.ToLower(name))
	return py.DeepCopy(value), found && name == strings.ToUpper(name), nil
}
