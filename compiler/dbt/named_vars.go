package dbt

import (
	"os"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
)

// NamedVars finds the variables that a node names in quotes, in its template or in any macro that it may come to call.
// Loading does not reach those that are read under `if execute` or `if is_incremental()`.
type NamedVars struct {
	env *Env
	// inMacros has the variables of each macro, by its id, with those of the macros that it calls.
	inMacros map[string]map[variable]bool
}

// variable is a call of var() or env_var().
type variable struct{ function, name string }

// NamedVars may be called once the macros are linked.
func (e *Env) NamedVars() *NamedVars {
	callers, naming := map[string][]string{}, map[variable][]string{}
	for _, macros := range e.macros.packages {
		for _, m := range macros {
			for _, id := range m.Macros {
				callers[id] = append(callers[id], m.ID)
			}
			if !m.builtin {
				for _, v := range variablesIn(m.code.Calls()) {
					naming[v] = append(naming[v], m.ID)
				}
			}
		}
	}
	inMacros := map[string]map[variable]bool{}
	for v, queue := range naming {
		for ; len(queue) > 0; queue = queue[1:] {
			if id := queue[0]; !inMacros[id][v] {
				if inMacros[id] == nil {
					inMacros[id] = map[variable]bool{}
				}
				inMacros[id][v], queue = true, append(queue, callers[id]...)
			}
		}
	}
	return &NamedVars{e, inMacros}
}

func variablesIn(calls []jinja.CallSite) (named []variable) {
	for _, call := range calls {
		if call.Variable != "" {
			named = append(named, variable{call.Name, call.Variable})
		}
	}
	return named
}

// Of returns a node's variables with their values, as if it had read them, or nil if it has none. template may be nil.
func (n *NamedVars) Of(node *manifest.Node, template *jinja.Template) *Captured {
	var calls []jinja.CallSite
	if template != nil {
		calls = template.Calls()
	}
	named := variablesIn(calls)
	addMacro := func(id string) {
		for v := range n.inMacros[id] {
			named = append(named, v)
		}
	}
	for _, id := range node.Macros {
		addMacro(id)
	}
	for _, call := range calls {
		if m := n.env.macros.callee(node.Package, call); m != nil {
			addMacro(m.ID)
		}
	}
	if len(named) == 0 {
		return nil
	}
	return n.values(node.Package, named)
}

func (n *NamedVars) values(pkg string, named []variable) *Captured {
	var read Captured
	for _, v := range named {
		into := &read.Vars
		value, isSet := n.env.workspace.Var(pkg, v.name)
		if v.function == "env_var" {
			if strings.HasPrefix(v.name, diag.SecretPrefix) {
				continue
			}
			into = &read.EnvVars
			value, isSet = os.LookupEnv(v.name)
		}
		if !isSet {
			value = Unset{}
		}
		record(into, v.name, value)
	}
	return &read
}
