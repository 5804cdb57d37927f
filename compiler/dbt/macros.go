package dbt

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
)

// builtinPackage is the namespace of the macros that purlin brings, the adapter's included.
const builtinPackage = "dbt"

type macro struct {
	*manifest.Macro
	code    *jinja.Macro
	builtin bool
}

// macroIndex holds every macro by package and name. It is written while loading and only read afterwards.
type macroIndex struct {
	rootName, adapter string
	// installed are the names of the packages besides the root.
	installed   []string
	searchOrder map[string][]string

	defining      sync.Mutex
	packages      map[string]map[string]*macro
	root, builtin map[string]*macro

	// common is filled by the first look-up of a free name.
	commonOnce sync.Once
	common     map[string]member

	dispatching sync.RWMutex
	dispatched  map[dispatchKey]*macro
}

func newMacroIndex(ws *project.Workspace, adapter string) macroIndex {
	root, builtin := map[string]*macro{}, map[string]*macro{}
	packages := map[string]map[string]*macro{ws.Root.Name: root, builtinPackage: builtin}
	var installed []string
	for _, pkg := range ws.Packages {
		if packages[pkg.Name] == nil {
			packages[pkg.Name] = map[string]*macro{}
			installed = append(installed, pkg.Name)
		}
	}
	return macroIndex{
		rootName: ws.Root.Name, adapter: adapter, installed: installed, searchOrder: ws.Root.Dispatch,
		packages: packages, root: root, builtin: builtin, dispatched: map[dispatchKey]*macro{},
	}
}

// Define adds a macro. All are defined before anything is rendered.
func (e *Env) Define(m *manifest.Macro, code *jinja.Macro) {
	index := &e.macros
	index.defining.Lock()
	defer index.defining.Unlock()
	if m.Package == builtinPackage || m.Package == builtinPackage+"_"+index.adapter {
		if m.Package != builtinPackage || index.builtin[m.Name] == nil {
			index.builtin[m.Name] = &macro{Macro: m, code: code, builtin: true}
		}
		return
	}
	if index.packages[m.Package] == nil {
		index.packages[m.Package] = map[string]*macro{}
	}
	index.packages[m.Package][m.Name] = &macro{Macro: m, code: code}
}

// visible returns the macro that a bare name means in a package: its own, the root project's, or dbt's.
func (x *macroIndex) visible(from, name string) *macro {
	if m := x.own(from, name); m != nil {
		return m
	}
	return x.builtin[name]
}

// own is visible without dbt's macros.
func (x *macroIndex) own(from, name string) *macro {
	if m := x.inInstalledPackage(from, name); m != nil {
		return m
	}
	return x.root[name]
}

// inInstalledPackage returns a macro of pkg, unless that is the root project or dbt.
func (x *macroIndex) inInstalledPackage(pkg, name string) *macro {
	if pkg == x.rootName || pkg == builtinPackage {
		return nil
	}
	return x.packages[pkg][name]
}

// adapterDefault answers ADAPTER__x with default__x. Projects call an adapter's variants by name,
// and dbt's adapters have many that purlin's do not need.
func (x *macroIndex) adapterDefault(name string) *macro {
	if prefix, bare, _ := strings.Cut(name, "__"); prefix == x.adapter {
		return x.builtin["default__"+bare]
	}
	return nil
}

// inInstalled returns a macro of that name from any installed package.
func (x *macroIndex) inInstalled(name string) *macro {
	for _, pkg := range slices.Backward(x.installed) {
		if m := x.packages[pkg][name]; m != nil && !m.builtin {
			return m
		}
	}
	return nil
}

// find resolves NAME or PACKAGE.NAME. A bare name that is not visible may come from any package.
func (x *macroIndex) find(from, name string) *macro {
	if pkg, bare, qualified := strings.Cut(name, "."); qualified {
		return x.packages[pkg][bare]
	}
	if m := x.visible(from, name); m != nil {
		return m
	}
	return cmp.Or(x.inInstalled(name), x.utility(name))
}

// FindMacro returns the macro that NAME or PACKAGE.NAME means in a package, or nil.
func (e *Env) FindMacro(fromPackage, name string) *manifest.Macro {
	if m := e.macros.find(fromPackage, name); m != nil {
		return m.Macro
	}
	return nil
}

// LinkMacros fills in which macros each one calls. That parses them, so dbt's own
// are left out unless the project has a macro that they could reach.
func (e *Env) LinkMacros(ctx context.Context) {
	index := &e.macros
	var pending []*macro
	if index.overridesBuiltins() {
		pending = slices.Collect(maps.Values(index.builtin))
	}
	for _, macros := range index.packages {
		for _, m := range macros {
			if !m.builtin {
				pending = append(pending, m)
			}
		}
	}
	parallel.Each(ctx, pending, index.link)
}

func (x *macroIndex) overridesBuiltins() bool {
	for name := range x.root {
		if x.builtin[name] != nil || strings.HasPrefix(name, x.adapter+"__") {
			return true
		}
	}
	return len(x.searchOrder[builtinPackage]) > 0
}

func (x *macroIndex) link(m *macro) {
	m.Macros = nil
	for _, call := range m.code.Calls() {
		if callee := x.callee(m.Package, call); callee != nil && callee != m && !slices.Contains(m.Macros, callee.ID) {
			m.Macros = append(m.Macros, callee.ID)
		}
	}
}

// callee returns the macro that a call in a package means, or nil.
func (x *macroIndex) callee(from string, call jinja.CallSite) *macro {
	switch {
	case call.Dispatch:
		return x.dispatch(dispatchKey{from: from, namespace: call.Package, name: call.Name})
	case call.Package != "":
		return x.packages[call.Package][call.Name]
	}
	return x.find(from, call.Name)
}
