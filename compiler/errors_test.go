package compiler_test

import (
	"strings"
	"testing"

	"purlin/compiler/diag"
)

// problemCase is a project and, for each of its problems in order, the place and some words of the report.
type problemCase struct {
	name, project string
	want          []string
}

func checkProblems(t *testing.T, got diag.List, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d problems, want %d:\n%v", len(got), len(want), got)
	}
	for i, expected := range want {
		place, words, _ := strings.Cut(expected, " ")
		if report := got[i].Error() + " " + got[i].Event; got[i].String() != place || !strings.Contains(report, words) {
			t.Errorf("got %s\nwant %s", report, expected)
		}
	}
}

func TestErrors(t *testing.T) {
	const a, yml = "-- models/a.sql --\nselect 1\n", "-- models/p.yml --\n"
	for _, c := range []problemCase{
		{"all at once, in order", "-- models/orders.sql --\n\n\nselect\n{{ ref('custmers') }}\n-- models/customers.sql --\n{{ source('s', 't') }}\n",
			[]string{"models/customers.sql:1 source 's.t'", "models/orders.sql:4 did you mean 'customers'"}},
		{"the line is shown", "-- models/a.sql --\nselect *\nfrom {{ ref('b') }}\n", []string{"models/a.sql:2 | from {{ ref('b') }}"}},
		{"a ref through a macro points at the model", "-- macros/m.sql --\n{% macro ref(n) %}{{ builtins.ref(n) }}{% endmacro %}\n-- models/a.sql --\nselect\n{{ ref('b') }}\n",
			[]string{"models/a.sql:2 not found"}},
		{"a broken model is still found", "-- models/a.sql --\n{% if %}\n-- models/b.sql --\n{{ ref('a') }}\n", []string{"models/a.sql:1 "}},
		{"a broken property file hides only its own names",
			yml + "sources:\n  - name: s\n    tables: [{name: loaded}]\n\tbad\n-- models/b.sql --\n{{ source('s', 'loaded') }}\n{{ ref('other') }}\n",
			[]string{"models/b.sql:2 'other'", "models/p.yml:4 "}},
		{"a broken macro is reported once", "-- macros/m.sql --\n{% macro m() %}\n{{ 1 + }}{% endmacro %}\n-- models/a.sql --\n{{ m() }}\n-- models/b.sql --\n{{ m() }}\n",
			[]string{"macros/m.sql:2 "}},
		{"cycle", "-- models/a.sql --\nselect\n{{ ref('b') }}\n-- models/b.sql --\n{{ ref('a') }}\n",
			[]string{"models/a.sql:2 model.demo.a -> model.demo.b -> model.demo.a"}},
		{"disabled parent", "-- models/a.sql --\n{{ config(enabled=false) }}\n-- models/b.sql --\n{{ ref('a') }}\n", []string{"models/b.sql:1 disabled"}},
		{"ambiguous ref", "-- models/b.sql --\n{{ ref('a') }}\n-- dbt_packages/x/dbt_project.yml --\nname: x\n-- dbt_packages/x/models/a.sql --\n" +
			"-- dbt_packages/z/dbt_project.yml --\nname: z\nmodels: {+schema: z}\n-- dbt_packages/z/models/a.sql --\n", []string{"models/b.sql:1 model.x.a or model.z.a"}},
		{"two models of one name", a + "-- models/x/a.sql --\n", []string{"models/x/a.sql:1 models/a.sql"}},
		{"two macros of one name", "-- macros/m.sql --\n{% macro m() %}{% endmacro %}\n{% macro m() %}{% endmacro %}\n", []string{"macros/m.sql:2 macros/m.sql:1"}},
		{"one relation in another case", a + "-- models/b.sql --\n{{ config(alias='A') }}\n", []string{"models/b.sql:1 both be stored"}},
		{"properties twice", a + yml + "models:\n  - name: a\n  - name: a\n", []string{"models/p.yml:3 models/p.yml:2"}},
		{"config in the project file", a + "-- models/b.sql --\n-- dbt_project.yml --\nname: demo\nmodels:\n  demo:\n    +enabled: 'no'\n", []string{"dbt_project.yml:4 as_bool"}},
		{"config in properties", a + yml + "models:\n  - name: a\n    config:\n      tags: x\n      access: open\n", []string{"models/p.yml:5 private, protected, public"}},
		{"config in a test", a + yml + "models:\n  - name: a\n    data_tests:\n      - unique:\n          config: {severity: fatal}\n", []string{"models/p.yml:5 warn or error"}},
		{"hook", "-- models/a.sql --\n{{ config(post_hook='{{ 1 + }}') }}\n", []string{"models/a.sql:1 in a post-hook"}},
		{"ref in a seed's hook", a + "-- seeds/s.csv --\nid\n" + yml + "seeds: [{name: s, config: {pre_hook: \"{{ ref('a') }}\"}}]\n", []string{"seeds/s.csv:1 cannot depend"}},
		{"missing docs block", a + "-- models/d.md --\n{% docs total %}{% enddocs %}\n" + yml + "models:\n  - name: a\n    description: '{{ doc(\"totl\") }}'\n", []string{"models/p.yml:3 did you mean 'total'"}},
		{"private model", a + "-- models/b.sql --\n{{ ref('a') }}\n" + yml + "groups: [{name: g, owner: {name: o}}]\nmodels: [{name: a, config: {group: g, access: private}}]\n", []string{"models/b.sql:1 private"}},
		{"restricted package", "-- models/b.sql --\n{{ ref('a') }}\n-- dbt_packages/x/dbt_project.yml --\nname: x\nrestrict-access: true\n-- dbt_packages/x/models/a.sql --\n", []string{"models/b.sql:1 protected"}},
		{"unknown group", "-- models/a.sql --\n{{ config(group='g') }}\n", []string{"models/a.sql:1 not defined"}},
		{"snapshot", "-- snapshots/s.sql --\n{% snapshot s %}{{ config(strategy='timestamp', unique_key='id') }}{% endsnapshot %}\n", []string{"snapshots/s.sql:1 updated_at"}},
		{"microbatch", "-- models/a.sql --\n{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='t', begin='soon') }}\n", []string{"models/a.sql:1 begin"}},
		{"a node type that removes a common key", "-- node_types/t.yml --\noptions: {from: null}\n-- node_types/t.sql --\nselect 1\n-- nodes/n.yml --\ntype: t\n",
			[]string{"node_types/t.yml:1 a key of every node"}},
		{"a profile that is no name", "-- dbt_project.yml --\nname: demo\nprofile: [a]\n", []string{"dbt_project.yml:2 name of a profile"}},
		{"latest version", a + yml + "models:\n  - name: a\n    latest_version: 3\n    versions: [{v: 1}]\n", []string{"models/p.yml:3 no version 3"}},
		{"two primary keys", a + yml + "models:\n  - name: a\n    columns: [{name: x, constraints: &k [{type: primary_key}]}, {name: z, constraints: *k}]\n", []string{"models/p.yml:2 more than one primary key"}},
		{"unit test", "-- models/a.sql --\n{{ is_incremental() }}\n" + yml + "unit_tests:\n  - {name: u, model: a, given: [], expect: {format: csv, fixture: f}}\n",
			[]string{"models/p.yml:2 f.csv", "models/p.yml:2 is_incremental"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			checkProblems(t, diag.From(load(t, c.project).err, diag.Position{}), c.want)
		})
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []problemCase{
		{"properties of nothing", "-- models/p.yml --\nmodels:\n  - name: a\n    data_tests: [unique]\n",
			[]string{"models/p.yml:2 NoNodeForYamlKey", "models/p.yml:3 NodeNotFoundOrDisabled"}},
		{"tests of a disabled model are left out quietly", "-- models/a.sql --\n{{ config(enabled=false) }}\n-- tests/t.sql --\n{{ ref('a') }}\n", nil},
		{"unused settings", "-- models/a.sql --\n-- dbt_project.yml --\nname: demo\nmodels:\n  demo:\n    marts: {+tags: x}\n", []string{"dbt_project.yml:4 models.demo.marts"}},
		{"deprecation", "-- models/a.sql --\n-- models/b.sql --\n{{ ref('a') }}\n-- models/p.yml --\nmodels: [{name: a, deprecation_date: 2020-01-01}]\n",
			[]string{"models/a.sql:1 DeprecatedModel", "models/b.sql:1 DeprecatedReference"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := mustLoad(t, c.project)
			checkProblems(t, o.warnings, c.want)
			for id := range o.Manifest.Nodes {
				if strings.HasPrefix(id, "test.") {
					t.Errorf("%s is in the graph", id)
				}
			}
		})
	}
}
