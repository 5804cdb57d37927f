package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"purlin/compiler/project"
	"purlin/compiler/project/internal/projecttest"
	"purlin/compiler/py"
)

func load(t *testing.T, options project.Options) *project.Workspace {
	t.Helper()
	ws, err := project.Load(t.Context(), options)
	projecttest.Must(t, err)
	return ws
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestFindsTheProjectFromBelow(t *testing.T) {
	dir := projecttest.Enter(t, "-- dbt_project.yml --\nname: shop\n-- models/deep/a.sql --\n")
	t.Chdir("models/deep")
	ws := load(t, project.Options{LogPath: "l", TargetPath: "t"})
	expect(t, []string{ws.Dir, ws.TargetDir, ws.LogDir}, []string{dir, filepath.Join(dir, "t"), filepath.Join(dir, "models/deep/l")})

	_, err := project.Load(t.Context(), project.Options{Dir: "."})
	projecttest.Fails(t, err, "there is no dbt_project.yml in .")
}

func TestProjectFile(t *testing.T) {
	projecttest.Enter(t, `
-- dbt_project.yml --
name: shop
version: 1.10
source-paths: [./sql/, "{{ var('more') }}"]
quoting: {identifier: no}
query-comment: {comment: "{{ node }}", append: true}
on-run-end: |
  {{ audit() }}
dispatch: [{macro_namespace: kit, search_order: [shop, kit]}]
vars: {later: "{{ ref('x') }}"}
tests: {+severity: warn}
models:
  +schema: "{{ target.schema }}_x"
  +enabled: "{{ env_var('UNSET_NAME', 'False') | as_bool }}"
  +post-hook: [{sql: "{{ this }}"}]
-- selectors.yml --
selectors: [{name: "{{ target.type }}"}]
-- purlin.yml --
state: {}
`)
	ws := load(t, project.Options{Vars: py.DictOf("more", "{{ 'extra' }}")})
	p := ws.Root
	expect(t, p.Version, "1.10")
	expect(t, [][]string{p.ModelPaths, p.SeedPaths, p.CleanTargets, p.Dispatch["kit"]}, [][]string{{"sql", "extra"}, {"seeds"}, {"target"}, {"shop", "kit"}})
	expect(t, py.Repr(p.Configs["models"].Value()), "{'+schema': 'main_x', '+enabled': False, '+post-hook': [{'sql': '{{ this }}'}]}")
	expect(t, p.UnrenderedConfigs["models"].Get("+schema").Text(), "{{ target.schema }}_x")
	expect(t, py.Repr(py.Tuple{p.Configs["data_tests"].Value(), p.Quoting, p.Vars, ws.Selectors.Value(), ws.Settings.Value()}),
		`({'+severity': 'warn'}, {'identifier': False}, {'later': "{{ ref('x') }}"}, {'selectors': [{'name': 'duckdb'}]}, {'state': {}})`)
	expect(t, []any{p.OnRunEnd[0].Line, p.QueryComment.Template.Text, *p.QueryComment.Append}, []any{7, "{{ node }}", true})
	expect(t, ws.Warnings[0].Event, "ConfigSourcePathDeprecation")
}

func TestProjectErrors(t *testing.T) {
	for _, tc := range []struct {
		name, files string
		want        []string
	}{
		{"empty", "", []string{"the file is empty"}},
		{"no name", "version: '1.0'", []string{"needs 'name'"}},
		{"bad name", "name: my-shop", []string{"dbt_project.yml:1: 'my-shop' cannot be"}},
		{"reserved name", "name: config", []string{"templates use it"}},
		{"all at once", "name: a\nmodel-path: [x]\nvars: [1]\nprofile: p\nquoting: {schema: 2}",
			[]string{":2: unknown key", "did you mean 'model-paths'", ":3: 'vars' must be a mapping", ":4: the profile 'p'", ":5: 'schema' must be true"}},
		{"two spellings", "name: a\ntests: {}\ndata_tests: {}", []string{":3: 'data_tests' is also given"}},
		{"version", "name: a\nrequire-dbt-version: ['>=1.0.0', '<1.5.0']", []string{":2: a requires dbt >=1.0.0, <1.5.0", "--no-version-check"}},
		{"own vars", "name: a\nvars: {v: 1}\nmodels: {+x: \"{{ var('v') }}\"}", []string{":3:", "only the variables of --vars"}},
		{"secret", "name: a\nmodels: {+x: \"{{ env_var('DBT_ENV_SECRET_X') }}\"}", []string{"cannot be read here"}},
		{"not installed", "name: a\n-- packages.yml --\npackages: [{local: x}]", []string{"packages.yml: packages are missing", "purlin deps"}},
		{"listed twice", "name: a\n-- packages.yml --\npackages: [{local: x}]\n-- dependencies.yml --\npackages: [{local: y}]", []string{"listed both"}},
		{"stray folder", "name: a\n-- dbt_packages/x/file --", []string{"dbt_packages/x: this folder has no"}},
		{"same name", "name: a\n-- dbt_packages/x/dbt_project.yml --\nname: a", []string{"dbt_packages/x/dbt_project.yml:1: the name 'a'"}},
		{"ignore pattern", "name: a\n-- .dbtignore --\n\n[a", []string{".dbtignore:2:"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir := projecttest.Enter(t, "-- dbt_project.yml --\n"+tc.files)
			ws, err := project.Load(t.Context(), project.Options{VersionCheck: true})
			projecttest.Fails(t, err, tc.want...)
			expect(t, ws.LogDir, filepath.Join(dir, "logs"))
		})
	}
}

func TestVariableThatNamesItself(t *testing.T) {
	projecttest.Enter(t, "-- dbt_project.yml --\nname: a\nversion: \"{{ var('v') }}\"")
	_, err := project.Load(t.Context(), project.Options{Vars: py.DictOf("v", "{{ var('v') }}")})
	projecttest.Fails(t, err, "deep")
}

func TestPackagesAndTheirVariables(t *testing.T) {
	dir := projecttest.Enter(t, `
-- dbt_project.yml --
name: shop
packages-install-path: vendor
vars: {a: root, b: root, c: root, kit: {a: root for kit, b: root for kit}}
-- vendor/a/dbt_project.yml --
name: zoo
-- vendor/__cache/file --
-- elsewhere/dbt_project.yml --
name: kit
vars: {c: kit, d: kit, e: kit, kit: {c: kit for kit, d: kit for kit}}
`)
	projecttest.Must(t, os.Symlink(filepath.Join(dir, "elsewhere"), "vendor/b"))
	ws := load(t, project.Options{Vars: py.DictOf("a", "flag")})
	var got []string
	for _, p := range ws.Packages {
		got = append(got, p.Name+" "+p.Prefix)
	}
	expect(t, got, []string{"shop ", "kit vendor/b", "zoo vendor/a"})
	for pkg, want := range map[string][]py.Value{
		"kit":  {"flag", "root for kit", "root", "kit for kit", "kit"},
		"shop": {"flag", "root", "root", nil, nil},
	} {
		var values []py.Value
		for _, name := range "abcde" {
			value, _ := ws.Var(pkg, string(name))
			values = append(values, value)
		}
		expect(t, values, want)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("name: a\nprofile: p\nmodels: {+x: \"{{ target.name }}\"}\ndispatch: [{}]\nquery-comment: x\nrequire-dbt-version: '>1.0'",
		"p: {target: t, outputs: {t: {type: duckdb, path: a.db, password: '{{', attach: [{path: 'x://a:b@c'}]}}}")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, projectFile, profiles string) {
		projecttest.Must(t, os.WriteFile(filepath.Join(dir, project.FileName), []byte(projectFile), 0o666))
		projecttest.Must(t, os.WriteFile(filepath.Join(dir, "profiles.yml"), []byte(profiles), 0o666))
		ws, err := project.Load(t.Context(), project.Options{Dir: dir, ProfilesDir: dir})
		if ws == nil || err == nil && (ws.Target == nil || ws.Root.Name == "") {
			t.Errorf("incomplete workspace %+v with error %v", ws, err)
		}
	})
}
