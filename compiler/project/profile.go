package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

const (
	profilesFile    = "profiles.yml"
	implicitThreads = 4
)

// chooseTarget finds the target for the root project, whose dbt_project.yml is given as written.
func (l *loader) chooseTarget(document *yamldoc.Node) (*Target, error) {
	// A profile named by the flag has no place in a file.
	var namedAt *yamldoc.Node
	name := l.options.Profile
	if name == "" {
		if document.Get("profile").IsNull() {
			return l.implicitTarget(document)
		}
		var err error
		if namedAt, err = l.renderAlone(document.Get("profile")); err != nil {
			return nil, err
		}
		if name = namedAt.Text(); name == "" {
			return nil, namedAt.Errorf("'profile' must be the name of a profile").WithHint("name one of profiles.yml, or remove the key to run on a DuckDB file")
		}
	}
	file, err := l.findProfiles(name, namedAt)
	if err != nil {
		return nil, err
	}
	target, err := l.readProfile(file, name)
	return target, withoutSource(err)
}

// renderAlone renders a value that has to be known before the target is.
func (l *loader) renderAlone(n *yamldoc.Node) (*yamldoc.Node, error) {
	return yamldoc.Render(newThread(l.ctx, l.options, base.EnvOptions{}, nil), n, nil)
}

func (l *loader) implicitTarget(document *yamldoc.Node) (*Target, error) {
	at := diag.Position{File: FileName}
	if l.options.Target != "" {
		return nil, diag.Errorf(at, "the target '%s' was asked for, but the project names no profile", l.options.Target).
			WithHint("add 'profile: NAME' here or pass --profile; without --target the project runs on a DuckDB file beside it")
	}
	name, err := l.renderAlone(document.Get("name"))
	if err != nil {
		return nil, err
	}
	target := &Target{
		Profile: name.Text(), Name: "default", Type: "duckdb", Database: duckDBName(name.Text() + ".duckdb"), Schema: "main",
		Threads: cmp.Or(l.options.Threads, implicitThreads), Implicit: true, At: at,
		Settings: py.DictOf("type", "duckdb", "path", filepath.Join(l.ws.Dir, name.Text()+".duckdb")),
	}
	target.publish()
	return target, nil
}

// findProfiles returns the first profiles.yml on the search path. The profile has to be in that one.
func (l *loader) findProfiles(name string, namedAt *yamldoc.Node) (File, error) {
	dirs := slices.Compact([]string{l.cwd, l.ws.Dir})
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".dbt"))
	}
	if l.options.ProfilesDir != "" {
		dirs = []string{absolute(l.cwd, l.options.ProfilesDir)}
	}
	for _, dir := range dirs {
		file := File{Abs: filepath.Join(dir, profilesFile)}
		if file.Shown = relative(l.ws.Dir, file.Abs); !filepath.IsLocal(file.Shown) {
			file.Shown = filepath.ToSlash(file.Abs)
		}
		if exists(file.Abs) {
			return file, nil
		}
	}
	return File{}, namedAt.Errorf("the profile '%s' was not found: there is no %s in %s", name, profilesFile, strings.Join(dirs, " or ")).
		WithHint("create that file or pass --profiles-dir; a project that names no profile runs on a DuckDB file beside it")
}

func (l *loader) readProfile(file File, name string) (*Target, error) {
	document, err := file.YAML()
	if err != nil {
		return nil, err
	}
	if document.Get(name) == nil {
		return nil, notAmong(diag.Position{File: file.Shown}, "profile", name, document)
	}
	l.profileFlags = document.Get("config").Dict()
	var errs diag.Collector
	profile := yamldoc.Read(document.Get(name), "a profile", &errs)
	outputs := profile.Mapping("outputs")
	if outputs == nil {
		return nil, cmp.Or(errs.Err(), error(document.Key(name).Errorf("the profile '%s' has no 'outputs'", name)))
	}
	chosen := l.options.Target
	if chosen == "" {
		written, err := RenderWithSecrets(l.ctx, l.options, profile.Node.Get("target"))
		if err != nil {
			return nil, err
		}
		if chosen = written.Text(); written == nil {
			chosen = "default"
		}
	}
	if outputs.Get(chosen) == nil {
		return nil, notAmong(profile.Node.Key("outputs").At, "target", chosen, outputs)
	}
	target := &Target{Profile: name, Name: chosen, At: outputs.Key(chosen).At}
	if err := l.readOutput(target, outputs.Get(chosen)); err != nil {
		return nil, err
	}
	return target, nil
}

func notAmong(at diag.Position, what, name string, mapping *yamldoc.Node) error {
	d := diag.Errorf(at, "there is no %s named '%s'", what, name)
	if mapping.Len() > 0 {
		d.Hint = "choose from " + strings.Join(slices.Collect(mapping.Keys()), ", ")
	}
	return d.Suggest(name, mapping.Keys())
}

// withoutSource drops the source lines from problems in profiles.yml, since any line there may hold a password.
func withoutSource(err error) error {
	var errs diag.Collector
	for _, d := range diag.From(err, diag.Position{}) {
		d.Source = ""
		errs.Add(d)
	}
	return errs.Err()
}
