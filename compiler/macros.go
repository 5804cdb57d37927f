package compiler

import (
	"io/fs"
	"path"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
	"purlin/macros"
)

// definition is a macro as the manifest lists it and as templates call it.
type definition struct {
	listed *manifest.Macro
	code   *jinja.Macro
}

func (l *loader) readMacros(withNodeTypes bool) {
	files := l.files(func(pkg *project.Package) []string {
		return append(subfolders(pkg.TestPaths, "generic"), pkg.MacroPaths...)
	}, ".sql")
	builtIn := l.builtInMacros()
	if withNodeTypes {
		builtIn = append(builtIn, l.nodeTypeMacros()...)
	}
	for _, d := range append(builtIn, parallel.Gather(l.ctx, files, l.readMacroFile)...) {
		if first := l.Manifest.Macros[d.listed.ID]; first != nil {
			l.errs.Add(duplicate("macro", first.Name, first.At, d.listed.At))
			continue
		}
		l.Manifest.Macros[d.listed.ID] = d.listed
		l.Env.Define(d.listed, d.code)
	}
	l.addUtilities()
}

// addUtilities defines the built-in snowflake_utils, in place of any that the installed package has.
func (l *loader) addUtilities() {
	for _, d := range l.embeddedPackage(dbt.UtilsPackage) {
		if l.Workspace.Root.Name != dbt.UtilsPackage || l.Manifest.Macros[d.listed.ID] == nil {
			l.Manifest.Macros[d.listed.ID] = d.listed
			l.Env.DefineUtility(d.listed, d.code)
		}
	}
}

// builtInMacros finds dbt's macros and the adapter's. Each is parsed only when it is needed.
func (l *loader) builtInMacros() []definition {
	return append(l.embeddedPackage("dbt"), l.embeddedPackage("dbt_"+l.Dialect.Name)...)
}

func (l *loader) embeddedPackage(pkg string) []definition {
	var all []definition
	l.errs.Add(fs.WalkDir(macros.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		within, inPackage := strings.CutPrefix(name, pkg+"/")
		if err != nil || !inPackage || path.Ext(name) != ".sql" {
			return err
		}
		all = append(all, l.embeddedMacros(pkg, name, within)...)
		return nil
	}))
	return all
}

// nodeTypeMacros finds the macros that the built-in node types share. They count as dbt's.
func (l *loader) nodeTypeMacros() []definition {
	var all []definition
	for _, name := range nodetype.MacroFiles() {
		all = append(all, l.embeddedMacros("dbt", name, name)...)
	}
	return all
}

func (l *loader) embeddedMacros(pkg, name, within string) []definition {
	text, err := macros.FS.ReadFile(name)
	l.errs.Add(err)
	found, err := l.macrosIn(pkg, project.File{OriginalPath: "macros/" + within, Shown: diag.BuiltIn + name}, string(text))
	l.errs.Add(err)
	return found
}

func (l *loader) readMacroFile(file packageFile) []definition {
	text, err := file.Read()
	if err != nil {
		l.failFile(file.File, err)
		return nil
	}
	found, err := l.macrosIn(file.pkg.Name, file.File, text)
	if err != nil {
		l.failFile(file.File, err)
	}
	listsArguments := l.Workspace.Root.Flags.Bool("validate_macro_args")
	for _, d := range found {
		l.errs.AddAt(d.code.Check(), d.listed.At)
		if listsArguments {
			for _, name := range d.code.Params() {
				d.listed.Arguments = append(d.listed.Arguments, manifest.MacroArgument{Name: name})
			}
		}
	}
	return found
}

func (l *loader) macrosIn(pkg string, file project.File, text string) ([]definition, error) {
	blocks, err := jinja.Blocks(trimmed(file, text), "macro", "materialization", "test", "data_test")
	found := make([]definition, len(blocks))
	for i, block := range blocks {
		code := jinja.NewMacro(block)
		found[i] = definition{code: code, listed: &manifest.Macro{
			ID: "macro." + pkg + "." + code.Name(), Name: code.Name(), Package: pkg,
			Path: file.OriginalPath, OriginalPath: file.OriginalPath, At: startOf(block.Whole),
			SQL: block.Whole.Text, Languages: block.Languages, LoadedAt: l.invocation.StartedAt,
		}}
	}
	return found, err
}

// documentMacro applies a property file's entry to the macro that it names.
func (l *loader) documentMacro(e *properties.Entry) {
	macro := l.Manifest.Macros["macro."+e.Package+"."+e.Name]
	switch {
	case macro == nil:
		l.warnings.Add(describesNothing(e))
	case macro.PatchPath != "":
		l.errs.Add(describedTwice(e, macro.PatchPath))
	default:
		macro.PatchPath = patchPath(e)
		macro.Meta, macro.Docs = e.Config.Values.Dict("meta"), e.Config.Values.Dict("docs")
		macro.Description, _ = l.describe(e.Package, e.Description)
		if len(e.Columns) > 0 {
			macro.Arguments = nil
		}
		for _, argument := range e.Columns {
			description, _ := l.describe(e.Package, argument.Text)
			macro.Arguments = append(macro.Arguments, manifest.MacroArgument{Name: argument.Name, Type: argument.DataType, Description: description})
		}
	}
}
