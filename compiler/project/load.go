package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

// FileName is the file that makes a folder a project.
const FileName = "dbt_project.yml"

// Load reads a project, its target and its installed packages, and reports all their problems at once.
// Once the project's folder is found, a Workspace comes back even with an error, for its folders only.
func Load(ctx context.Context, options Options) (*Workspace, error) {
	l, err := newLoader(ctx, options)
	if err != nil {
		return nil, err
	}
	document := l.readProjectFile(l.ws.Root)
	if document == nil {
		return l.ws, l.errs.Err()
	}
	l.ws.Target, err = l.chooseTarget(document)
	l.errs.Add(err)
	// Without a target, each config that uses it would only repeat that error.
	l.withConfigs = err == nil
	l.describeRoot(document)
	l.readSettings()
	l.readInstalled()
	return l.ws, l.errs.Err()
}

// LoadRoot reads only the root project's name and folders, for commands that must work before there is
// a valid profile or any installed package. Target is nil if the profile has a problem. Errors are as for Load.
func LoadRoot(ctx context.Context, options Options) (*Workspace, error) {
	l, err := newLoader(ctx, options)
	if err != nil {
		return nil, err
	}
	if document := l.readProjectFile(l.ws.Root); document != nil {
		l.ws.Target, _ = l.chooseTarget(document)
		l.describeRoot(document)
	}
	return l.ws, l.errs.Err()
}

type loader struct {
	ctx     context.Context
	options Options
	ws      *Workspace
	errs    diag.Collector
	// withConfigs renders the sections that configure resources.
	withConfigs bool
	// profileFlags is the config section of profiles.yml, where older projects keep their flags.
	profileFlags *py.Dict
	cwd          string
}

func newLoader(ctx context.Context, options Options) (*loader, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	dir, err := findProject(cwd, options.Dir)
	if err != nil {
		return nil, err
	}
	root := &Package{Dir: dir}
	ws := &Workspace{Dir: dir, Root: root, Packages: []*Package{root}, Vars: py.DeepCopy(options.Vars.Copy()).(*py.Dict)}
	py.Freeze(ws.Vars)
	l := &loader{ctx: jinja.Loading(ctx), options: options, ws: ws, cwd: cwd}
	l.placeFolders("", "", "")
	return l, nil
}

// findProject takes a named folder as it is, and otherwise searches upward from the working directory.
func findProject(cwd, named string) (string, error) {
	if named != "" {
		if dir := absolute(cwd, named); exists(filepath.Join(dir, FileName)) {
			return dir, nil
		}
		return "", diag.Problemf("there is no %s in %s", FileName, named).
			WithHint("--project-dir must name the folder that holds that file")
	}
	for dir := cwd; ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, FileName)) {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", diag.Problemf("there is no %s in %s or a folder above it", FileName, cwd).
				WithHint("run purlin inside a project, or name one with --project-dir")
		}
	}
}

// placeFolders settles the workspace's folders from the options and from what the project gives, if anything.
func (l *loader) placeFolders(targetPath, logPath, packagesPath string) {
	l.ws.TargetDir = absolute(l.ws.Dir, cmp.Or(l.options.TargetPath, targetPath, "target"))
	l.ws.PackagesDir = absolute(l.ws.Dir, cmp.Or(packagesPath, "dbt_packages"))
	l.ws.LogDir = absolute(l.ws.Dir, cmp.Or(logPath, "logs"))
	if l.options.LogPath != "" {
		// Unlike --target-path, dbt takes this flag from the working directory.
		l.ws.LogDir = absolute(l.cwd, l.options.LogPath)
	}
}

func (l *loader) readSettings() {
	settings, err := l.ws.Root.File("purlin.yml").OptionalYAML()
	l.errs.Add(err)
	l.ws.Settings = settings
	l.ws.Warnings = append(l.ws.Warnings, settings.Warnings()...)
	l.ws.Warnings = append(l.ws.Warnings, settings.Misspelt("ledger", "state", "vault")...)

	selectors, err := l.ws.Root.File("selectors.yml").OptionalYAML()
	l.errs.Add(err)
	if selectors = l.fields(selectors, "selectors.yml").Node; selectors != nil && l.withConfigs {
		l.ws.Selectors = l.render(selectors, nil)
	}
}

func absolute(base, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

// relative returns name from base with forward slashes, or whole if there is no way from one to the other.
func relative(base, name string) string {
	if path, err := filepath.Rel(base, name); err == nil {
		name = path
	}
	return filepath.ToSlash(name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
