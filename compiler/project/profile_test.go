package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/compiler/project/internal/projecttest"
	"purlin/compiler/py"
)

func withOutput(output string) string {
	return "-- dbt_project.yml --\nname: shop\nprofile: p\nlog-path: l\n-- profiles.yml --\n" +
		"p:\n  target: dev\n  outputs:\n    dev: " + output + "\n    prod: {type: \"{{ env_var('UNSET_NAME') }}\"}\n"
}

func summary(t *project.Target) string {
	return fmt.Sprintf("%s %s.%s %d", t.Type, t.Database, t.Schema, t.Threads)
}

func TestTargets(t *testing.T) {
	for output, want := range map[string]string{
		"{type: duckdb}": "duckdb memory.main 1",
		"{type: duckdb, path: data/shop.duckdb, schema: 01, threads: \"{{ '3' }}\"}": "duckdb shop.01 3",
		"{type: duckdb, path: 'md:?token=abc'}":                                      "duckdb my_db.main 1",
		"{type: duckdb, database: x, attach: [{path: y.db, alias: x}]}":              "duckdb x.main 1",
		"{type: snowflake, account: a, database: d, schema: s, threads: 8}":          "snowflake d.s 8",
		"{type: bigquery, project: d, dataset: s}":                                   "bigquery d.s 1",
	} {
		projecttest.Enter(t, withOutput(output))
		expect(t, summary(load(t, project.Options{}).Target), want)
	}
}

func TestImplicitTarget(t *testing.T) {
	dir := projecttest.Enter(t, "-- dbt_project.yml --\nname: shop\n-- profiles.yml --\nshop: [broken")
	target := load(t, project.Options{}).Target
	expect(t, []any{summary(target), target.Implicit, target.Public.Value("path")}, []any{"duckdb shop.main 4", true, filepath.Join(dir, "shop.duckdb")})

	_, err := project.Load(t.Context(), project.Options{Target: "prod"})
	projecttest.Fails(t, err, "names no profile")
}

func TestProfileSearchOrder(t *testing.T) {
	files := "-- shop/dbt_project.yml --\nname: shop\nprofile: p\n"
	places := []string{"named", ".", "shop", "home/.dbt"}
	for _, place := range places {
		files += fmt.Sprintf("-- %s/profiles.yml --\np: {outputs: {default: {type: duckdb, schema: %s}}}\n", place, place)
	}
	projecttest.Enter(t, files)
	options := project.Options{Dir: "shop", ProfilesDir: "named"}
	for _, place := range places {
		expect(t, load(t, options).Target.Schema, place)
		projecttest.Must(t, os.Remove(filepath.Join(place, "profiles.yml")))
		if options.ProfilesDir != "" {
			_, err := project.Load(t.Context(), options)
			projecttest.Fails(t, err, "there is no profiles.yml in")
		}
		options.ProfilesDir = ""
	}
}

func TestProfileErrors(t *testing.T) {
	for _, tc := range []struct {
		output  string
		options project.Options
		want    string
	}{
		{"{type: duckdb}", project.Options{Profile: "q"}, "did you mean 'p'?"},
		{"{type: duckdb}", project.Options{Target: "prd"}, "did you mean 'prod'?"},
		{"{type: duckdb}", project.Options{Target: "staging"}, "choose from dev, prod"},
		{"{type: duckdb}", project.Options{Target: "prod"}, "profiles.yml:5: the environment variable 'UNSET_NAME'"},
		{"", project.Options{}, "must be a mapping"},
		{"{password: hunter2}", project.Options{}, "needs 'type'"},
		{"{password: hunter2, type: duckdb, threads: 0}", project.Options{}, "'threads' must be"},
		{"{password: hunter2, type: duckdb, path: a.db, database: b}", project.Options{}, "names this database 'a'"},
		{"{password: hunter2, type: snowflake, account: a, schema: s}", project.Options{}, "needs 'database'"},
		{"{password: hunter2 type: duckdb}", project.Options{}, "profiles.yml:4: invalid YAML"},
	} {
		dir := projecttest.Enter(t, withOutput(tc.output))
		ws, err := project.Load(t.Context(), tc.options)
		projecttest.Fails(t, err, tc.want)
		expect(t, ws.LogDir, filepath.Join(dir, "l"))
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the password shows in: %v", err)
		}
	}
}

func TestCredentialsAreHidden(t *testing.T) {
	t.Setenv("DBT_ENV_SECRET_KEY", "HUNTER2")
	for _, output := range []string{
		"{type: snowflake, account: a, database: d, schema: s, password: hunter2}",
		"{type: snowflake, account: a, database: d, schema: s, private_key_passphrase: hunter2}",
		"{type: snowflake, account: a, database: d, schema: s, other: \"{{ env_var('DBT_ENV_SECRET_KEY') | lower }}\"}",
		"{type: duckdb, settings: {s3_secret_access_key: hunter2}}",
		"{type: duckdb, secrets: [{type: s3, secret: hunter2}]}",
		"{type: duckdb, path: 'md:db?motherduck_token=hunter2'}",
		"{type: duckdb, attach: [{path: 'postgresql://me:hunter2@localhost/db'}]}",
		"{type: postgres, schema: s, pass: hunter2}",
	} {
		projecttest.Enter(t, withOutput(output))
		secrets := &diag.Secrets{}
		target := load(t, project.Options{Secrets: secrets}).Target
		if strings.Contains(py.Repr(target.Public)+secrets.Mask("hunter2"), "hunter2") || !strings.Contains(py.Repr(target.Settings), "hunter2") {
			t.Errorf("%s: target is %s, settings are %s", output, py.Repr(target.Public), py.Repr(target.Settings))
		}
	}
}

func TestPasswordsStayAsWritten(t *testing.T) {
	for password, failsLater := range map[string]bool{"0123": false, "a{%b": false, "x{{ env_var('UNSET_NAME') }}": true} {
		projecttest.Enter(t, withOutput("\n      type: other\n      schema: s\n      password: "+password))
		target := load(t, project.Options{}).Target
		expect(t, []any{target.Settings.Value("password"), target.LoginError != nil}, []any{password, failsLater})
	}
}
