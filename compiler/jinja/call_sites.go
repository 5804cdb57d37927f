package jinja

// CallSite is a call of f() or pkg.f(), or an adapter.dispatch('f', 'pkg'), whose names are known without running anything.
type CallSite struct {
	Package, Name string
	Dispatch      bool
	// Variable is the quoted name in a call of var() or env_var().
	Variable string
}

// Calls lists the macro's call sites in order, each once, or none if it has a syntax error.
func (m *Macro) Calls() []CallSite {
	if m.Check() != nil {
		return nil
	}
	return m.template.Calls()
}

// Calls lists the template's call sites in order, each once.
func (t *Template) Calls() []CallSite {
	var sites []CallSite
	seen := map[CallSite]bool{}
	for _, call := range t.calls {
		if site := call.site(); site.Name != "" && !seen[site] {
			seen[site] = true
			sites = append(sites, site)
		}
	}
	return sites
}

// site has no name if the callee is only known at run time.
func (e *callExpr) site() CallSite {
	switch callee := e.callee.(type) {
	case *nameExpr:
		site := CallSite{Name: callee.symbol.name}
		if site.Name == "var" || site.Name == "env_var" {
			site.Variable = e.textArgument(0, "var_name")
		}
		return site
	case *attributeExpr:
		owner, ok := callee.object.(*nameExpr)
		switch {
		case !ok:
		case owner.symbol.name == "adapter" && callee.name == "dispatch":
			return CallSite{Name: e.textArgument(0, "macro_name"), Package: e.textArgument(1, "macro_namespace"), Dispatch: true}
		default:
			return CallSite{Package: owner.symbol.name, Name: callee.name}
		}
	}
	return CallSite{}
}

// textArgument returns the argument with a position or a name, if it is a quoted string.
func (a *arguments) textArgument(position int, name string) (text string) {
	if position < len(a.positional) {
		text, _ = textOf(a.positional[position])
	}
	for _, keyword := range a.keywords {
		if keyword.name == name {
			text, _ = textOf(keyword.value)
		}
	}
	return text
}

func textOf(e expr) (text string, ok bool) {
	if constant, isConstant := e.(*constantExpr); isConstant {
		text, ok = constant.value.(string)
	}
	return text, ok
}
