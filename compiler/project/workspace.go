// Package project reads what surrounds a project's resources: dbt_project.yml, the profile, and installed packages.
package project

import (
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Options say which project to load and how. The zero value finds one from the working directory.
type Options struct {
	Dir, ProfilesDir    string
	Profile, Target     string
	TargetPath, LogPath string
	// Threads overrides the target's unless it is 0.
	Threads int
	// Vars are those of --vars.
	Vars *py.Dict
	// VersionCheck enforces require-dbt-version.
	VersionCheck bool
	// Secrets receives the passwords, keys and tokens of the chosen target.
	Secrets *diag.Secrets
	// Context, if set, adds names for templates in YAML files: flags, invocation_id, run_started_at and so on.
	Context jinja.Globals
}

// Workspace is a root project with its target and its installed packages.
type Workspace struct {
	// Dir, like the other folders here, is absolute.
	Dir                            string
	TargetDir, LogDir, PackagesDir string
	Root                           *Package
	// Packages has the root first, then the others by name.
	Packages []*Package
	Target   *Target
	// Vars are those of --vars.
	Vars *py.Dict
	// Settings is purlin.yml, or nil.
	Settings *yamldoc.Node
	// Selectors is the whole of selectors.yml, rendered, or nil.
	Selectors *yamldoc.Node
	Warnings  diag.List
}

// Package is the root project or an installed one, as its dbt_project.yml describes it.
type Package struct {
	Name, Version string
	// Dir is absolute. Prefix is Dir relative to the root project, with forward slashes; it is "" for the root.
	Dir, Prefix string

	// These are relative to Dir, with forward slashes.
	ModelPaths, SeedPaths, SnapshotPaths, AnalysisPaths []string
	MacroPaths, TestPaths, FunctionPaths                []string
	DocsPaths                                           []string

	// Configs has the sections that configure resources, rendered except for hooks: "models", "seeds",
	// "snapshots", "analyses", "sources", "data_tests" (also when spelled "tests"), "unit_tests", "metrics",
	// "semantic_models", "saved_queries", "exposures" and "functions". UnrenderedConfigs has them as written.
	Configs, UnrenderedConfigs map[string]*yamldoc.Node
	// Vars is the vars section, frozen and not rendered.
	Vars                 *py.Dict
	OnRunStart, OnRunEnd []jinja.Source
	// Dispatch gives the search order for a macro namespace.
	Dispatch map[string][]string
	// Quoting has only the keys that the project sets.
	Quoting        *py.Dict
	Flags          *py.Dict
	QueryComment   QueryComment
	CleanTargets   []string
	RestrictAccess bool

	ignored ignoreRules
	// listings holds, by its path, a function that gives the entries of a folder.
	listings sync.Map
}

// QueryComment is the comment that a project wants on its statements.
type QueryComment struct {
	// Template has no text when the project gives none. Off then tells "no comment" from "the default one".
	Template jinja.Source
	Off      bool
	// Append is nil when the warehouse's habit decides whether the comment goes last.
	Append *bool
}

// Target is the chosen output of a profile.
type Target struct {
	Profile, Name, Type string
	Database, Schema    string
	Threads             int
	// Settings is the whole rendered output, secrets too.
	Settings *py.Dict
	// Public is `target` in templates. It is frozen and has no credentials.
	Public *py.Dict
	// Implicit is set when the project names no profile and runs on a DuckDB file beside it.
	Implicit bool
	At       diag.Position
	// LoginError says why the password could not be rendered. Commands that never connect work without it.
	LoginError error
}

// Var returns a variable as a package's resources see it: from --vars, then the root project, then the package.
// Within a project, a value under the package's name comes before a global one. The value is frozen and not rendered.
func (w *Workspace) Var(packageName, name string) (py.Value, bool) {
	if value, found := w.Vars.Get(name); found {
		return value, true
	}
	for _, p := range w.Packages {
		if p != w.Root && p.Name != packageName {
			continue
		}
		if value, found := p.Vars.Dict(packageName).Get(name); found {
			return value, true
		}
		if value, found := p.Vars.Get(name); found {
			return value, true
		}
	}
	return nil, false
}
