package nodetype

import (
	"io/fs"
	"path"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/macros"
)

// entry is the files of one type.
type entry struct {
	name, pkg            string
	definition, template *source

	started bool
	read    *Type
	err     error
}

type source struct {
	shown string
	read  func() (string, error)
}

// MacroFiles lists the files in macros.FS that hold the macros of the built-in types.
func MacroFiles() []string {
	_, files := builtInFiles()
	return files
}

// builtInFiles sorts the embedded files into types and macros: a .sql file without a definition holds macros.
func builtInFiles() (types []*entry, macroFiles []string) {
	embedded := func(name string) *source {
		return &source{diag.BuiltIn + name, func() (string, error) {
			text, err := macros.FS.ReadFile(name)
			return string(text), err
		}}
	}
	exists := func(name string) bool {
		_, err := fs.Stat(macros.FS, name)
		return err == nil
	}
	_ = fs.WalkDir(macros.FS, project.NodeTypesFolder, func(name string, _ fs.DirEntry, _ error) error { // embedded files are always there
		switch stem := strings.TrimSuffix(name, path.Ext(name)); {
		case name == stem+".yml":
			e := &entry{name: path.Base(stem), definition: embedded(name)}
			if exists(stem + ".sql") {
				e.template = embedded(stem + ".sql")
			}
			types = append(types, e)
		case name == stem+".sql" && !exists(stem+".yml"):
			macroFiles = append(macroFiles, name)
		}
		return nil
	})
	return types, macroFiles
}

func packageFiles(pkg *project.Package, errs *diag.Collector) []*entry {
	files, err := pkg.Files([]string{project.NodeTypesFolder}, ".yml", ".yaml", ".sql")
	errs.Add(err)
	var entries []*entry
	byName := map[string]*entry{}
	for _, file := range files {
		name := strings.ToLower(file.Stem())
		if byName[name] == nil {
			byName[name] = &entry{name: name, pkg: pkg.Name}
			entries = append(entries, byName[name])
		}
		slot := &byName[name].definition
		if strings.EqualFold(path.Ext(file.Path), ".sql") {
			slot = &byName[name].template
		}
		if *slot != nil {
			errs.Add(diag.Errorf(diag.Position{File: file.Shown}, "node type '%s' is already defined in %s", name, (*slot).shown).WithHint("rename or remove one of the two"))
		}
		*slot = &source{file.Shown, file.Read}
	}
	return entries
}
