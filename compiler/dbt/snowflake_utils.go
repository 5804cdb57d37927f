package dbt

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// UtilsPackage is the public package whose macros purlin brings. They can also be called by their bare names.
const UtilsPackage = "snowflake_utils"

// DefineUtility adds one of the built-in snowflake_utils.
func (e *Env) DefineUtility(m *manifest.Macro, code *jinja.Macro) {
	e.Define(m, code)
	e.macros.packages[UtilsPackage][m.Name].builtin = true
}

// utility returns the built-in macro of snowflake_utils that has a name, or nil.
func (x *macroIndex) utility(name string) *macro {
	if m := x.packages[UtilsPackage][name]; m != nil && m.builtin {
		return m
	}
	return nil
}

// lateWarehouseSize is warehouse_size() in YAML, which sees no macros. Like the macro while a project is parsed,
// it gives a call of itself, which is rendered when the node's snowflake_warehouse is read.
func lateWarehouseSize(name string) (py.Value, bool) {
	switch name {
	case "warehouse_size":
		return constant("{{ warehouse_size() }}"), true
	case UtilsPackage:
		return py.DictOf("warehouse_size", constant("{{ snowflake_utils.warehouse_size() }}")), true
	}
	return nil, false
}

// withWarehouseSize renders the calls of warehouse_size() in a config, whose case a filter may have changed.
func (c *Context) withWarehouseSize(config string) (string, error) {
	if !jinja.HasTags(config) {
		return config, nil
	}
	return c.Render(jinja.Source{Text: lateCall().ReplaceAllStringFunc(config, strings.ToLower)})
}

var (
	lateCall   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(snowflake_utils\.)?warehouse_size\(\)`) })
	calledName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+(\.\w+)?\s*\(`) })
	// runCondition finds the tests that come out differently while a project is parsed.
	runCondition = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(el)?if\b[^}]*\b(execute|results)\b|\bfor\b[^}]*\bresults\b`)
	})
)

// WillCall reports whether a hook of the project calls a built-in utility on this target. Parsing has shown that,
// unless the way to the call depends on the run; then it counts as made.
func (e *Env) WillCall(utility string, hook *manifest.Node, text string) bool {
	wanted := e.macros.utility(utility)
	return wanted != nil && (slices.Contains(hook.Macros, wanted.ID) || e.macros.reaches(wanted, hook.Package, text, false, map[visit]bool{}))
}

// MayCall reports whether a node's hook, or a macro that it reaches, mentions a built-in utility.
func (e *Env) MayCall(utility string, node *manifest.Node, text string) bool {
	wanted := e.macros.utility(utility)
	return wanted != nil && e.macros.reaches(wanted, node.Package, text, true, map[visit]bool{})
}

type visit struct {
	macro  *macro
	counts bool
}

// reaches follows the calls in a template's text. One of wanted counts if counts is set, or once a test of the run lies on the way.
func (x *macroIndex) reaches(wanted *macro, from, text string, counts bool, seen map[visit]bool) bool {
	counts = counts || runCondition().MatchString(text)
	for _, call := range calledName().FindAllString(text, -1) {
		m := x.find(from, strings.TrimRight(call, "( \t\r\n"))
		if m == wanted && counts {
			return true
		}
		if m == nil || m.builtin {
			continue
		}
		variant := x.dispatch(dispatchKey{from, m.Package, m.Name})
		for _, next := range []*macro{m, variant} {
			if step := (visit{next, counts}); next != nil && !seen[step] {
				if seen[step] = true; x.reaches(wanted, from, next.SQL, counts, seen) {
					return true
				}
			}
		}
	}
	return false
}
