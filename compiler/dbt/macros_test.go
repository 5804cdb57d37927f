package dbt_test

import (
	"fmt"
	"strings"
	"testing"

	"purlin/compiler/dbt"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// saying defines macros that give the same text.
func saying(text string, names ...string) string {
	var code strings.Builder
	for _, name := range names {
		fmt.Fprintf(&code, "{%% macro %s() %%}%s{%% endmacro %%}", name, text)
	}
	return code.String()
}

func TestMacroPrecedence(t *testing.T) {
	w := newWorld(t, setup{
		shop: saying("shop", "both", "only_shop", "type_int") +
			"{% macro ref(name) %}{{ return(builtins.ref(name).include(database=false)) }}{% endmacro %}",
		kit: saying("kit", "both", "only_kit"),
	})
	w.expect(dbt.RunOptions{},
		rendering{"{{ both() }} {{ kit.both() }} {{ shop.both() }} {{ only_kit is defined }}", "shop kit shop False"},
		rendering{"{{ type_int() }} {{ dbt.type_int() | trim | lower }} {{ ref('orders') }}", `shop integer "main"."orders"`},
		rendering{"{{ context['kit']['both']() }} {{ context.get('kit').get('absent') }} {{ 'both' in context }}", "kit None True"},
	)
	w.report.Package = "kit"
	w.expect(dbt.RunOptions{}, rendering{"{{ both() }} {{ only_shop() }}", "kit shop"})
}

func TestDispatch(t *testing.T) {
	s := setup{shop: saying("shop", "default__a"), kit: saying("kit", "duckdb__a", "duckdb__b") + saying("other", "default__b")}
	newWorld(t, s).expect(dbt.RunOptions{},
		rendering{"{{ adapter.dispatch('a', 'kit')() }} {{ adapter.dispatch('b', macro_namespace='kit')() }}", "shop kit"},
		rendering{"{{ adapter.dispatch('a', 'not_installed')() }}", "shop"},
		rendering{"{{ adapter.dispatch('b')() }}", "error: define one of duckdb__b, default__b"},
		rendering{"{{ adapter.dispatch('kit.b')() }}", "error: adapter.dispatch('b', 'kit')"},
	)
	s.project = "dispatch: [{macro_namespace: kit, search_order: [kit, shop]}]"
	newWorld(t, s).expect(dbt.RunOptions{}, rendering{"{{ adapter.dispatch('a', 'kit')() }}", "kit"})
}

func TestDispatched(t *testing.T) {
	c := newWorld(t, setup{shop: saying("", "duckdb__hash", "concat")}).run(dbt.RunOptions{})
	for name, want := range map[string]bool{"hash": false, "concat": false, "dateadd": true} {
		if m, builtin := c.Dispatched(name); m == nil || builtin != want {
			t.Errorf("%s: %v, built in: %v", name, m, builtin)
		}
	}
}

func TestMaterializationPrecedence(t *testing.T) {
	define := func(headers ...string) string {
		return "{% materialization " + strings.Join(headers, " %}{% endmaterialization %}{% materialization ") + " %}{% endmaterialization %}"
	}
	s := setup{
		shop: define("view, default", "table, default", "mine, default"),
		kit:  define("mine, adapter='duckdb'", "test, default", "theirs, default"),
	}
	chosen := func(name string) string {
		if m, _, ok := newWorld(t, s).run(dbt.RunOptions{}).Materialization(name); ok {
			return m.Package
		}
		return ""
	}
	equal(t, []string{chosen("view"), chosen("table"), chosen("mine"), chosen("theirs"), chosen("test")}, []string{"shop", "", "kit", "kit", ""})
	s.project = "flags: {require_explicit_package_overrides_for_builtin_materializations: false}"
	equal(t, chosen("test"), "kit")
}

func TestLinkMacros(t *testing.T) {
	w := newWorld(t, setup{
		shop: "{% macro outer() %}{{ inner() }}{{ kit.word() }}{{ adapter.dispatch('a', 'kit')() }}{{ ref('x') }}{% endmacro %}" + saying("", "inner"),
		kit:  saying("", "word", "default__a"),
	})
	w.env.LinkMacros(t.Context())
	equal(t, w.env.FindMacro("shop", "outer").Macros, []string{"shop.inner", "kit.word", "kit.default__a"})
}

func TestCapture(t *testing.T) {
	w := newWorld(t, setup{project: "vars: {n: 1}", shop: "{% macro outer() %}{{ inner() }}{{ ref('b', v=2) }}{% endmacro %}" + saying("", "inner")})
	captured, err := w.capture(`{{ config(pre_hook='x', alias=ref('kit', 'a').name) }}{{ outer() }}
		{{ config({'n': [execute, var('n'), var('absent'), env_var('PURLIN_UNSET', 'd'), config.get('alias'), graph]}) }}
		{{ source('s', 't') }} {{ nothing.at().all }}
		{{ config(stubs=[adapter.get_relation('a', 'b', 'c'), adapter.get_columns_in_relation(this), run_query('select 1')]) }}`)
	check(t, err)
	equal(t, py.Repr(py.ListOf(captured.Configs)),
		"[{'alias': 'report', 'pre-hook': 'x'}, {'n': [False, 1, None, 'd', '', {}]}, {'stubs': [None, [], Undefined]}]")
	equal(t, fmt.Sprint(captured.Refs, captured.Sources), "[{a kit <nil> report.sql:1} {b  2 shop.sql:1}] [{s t report.sql:3}]")
	equal(t, captured.Macros, []string{"shop.outer", "dbt.run_query"})
	equal(t, []py.Value{captured.Vars.Value("n"), captured.Vars.Value("absent"), captured.EnvVars.Value("PURLIN_UNSET")},
		[]py.Value{int64(1), dbt.Unset{}, dbt.Unset{Default: "d"}})
	equal(t, w.warehouse.notes, nil)
}

func TestGenericTestArguments(t *testing.T) {
	w := newWorld(t, setup{project: "vars: {sizes: [1]}", kit: "{% test shows(model, column_name) %}{{ model }} {{ column_name }} {{ kwargs }}{% endtest %}"})
	node := w.add(manifest.Test, "shows", "where", "id > 1")
	node.Parents = w.report.Parents
	node.Generic = &manifest.GenericTest{Name: "shows", Namespace: "kit", Kwargs: py.DictOf(
		"model", "{{ get_where_subquery(ref('orders')) }}", "column_name", "var('sizes')",
		"to", " source('crm', 'people')", "deep", py.NewList(py.DictOf("k", "var('sizes')"), "1", "{{ var('sizes')[0] + 1 }}", "reference(x)"),
	)}
	captured, err := w.env.CaptureTest(t.Context(), node)
	check(t, err)
	equal(t, captured.Macros, []string{"kit.test_shows", "dbt.get_where_subquery"})
	equal(t, fmt.Sprint(captured.Refs, captured.Sources), "[{orders  <nil> shows.sql:1}] [{crm people shows.sql:1}]")

	sql, _, err := w.env.Run(t.Context(), node, w.warehouse, dbt.RunOptions{}).Compile(nil)
	check(t, err)
	equal(t, sql, `(select * from "db"."main"."orders" where id > 1) dbt_subquery var('sizes') `+
		`{'to': <DuckDBRelation "db"."main"."people">, 'deep': [{'k': [1]}, '1', 2, 'reference(x)']}`)

	node.Generic.Name = "absent"
	_, err = w.env.CaptureTest(t.Context(), node)
	check(t, err)
	if _, _, err = w.env.Run(t.Context(), node, w.warehouse, dbt.RunOptions{}).Compile(nil); !strings.Contains(fmt.Sprint(err), "'kit.absent'") {
		t.Errorf("a missing test gave %v", err)
	}
}

func TestNames(t *testing.T) {
	w := newWorld(t, setup{
		kit: "{% macro generate_schema_name(custom, node) %} {{ node.config.materialized }}_{{ node.fqn[1] }} {% endmacro %}",
	})
	name := func(node *manifest.Node, component string, custom py.Value) string {
		text, err := w.env.Name(t.Context(), node, component, custom)
		check(t, err)
		return text
	}
	inlined := w.nodes["model.shop.inlined"]
	equal(t, []string{name(w.report, "schema", nil), name(inlined, "schema", "x"), name(w.report, "database", nil)}, []string{"main", "main_x", "db"})
	equal(t, []string{name(w.report, "alias", nil), name(inlined, "alias", nil)}, []string{"report", "inlined"})
	w.report.Package, inlined.Package = "kit", "kit"
	equal(t, []string{name(w.report, "schema", nil), name(inlined, "schema", nil)}, []string{"table_report", "ephemeral_inlined"})
}

func TestPropertiesSeeNoMacros(t *testing.T) {
	w := newWorld(t, setup{project: "vars: {n: 1}", shop: saying("", "mine")})
	template, err := jinja.Parse(jinja.Source{Text: "{{ var('n') }} {{ target.name }} {{ tojson(1) }} {{ ref is defined }} {{ mine is defined }}"})
	check(t, err)
	text, err := w.env.Properties(t.Context(), "shop", nil).Render(template)
	check(t, err)
	equal(t, text, "1 dev 1 False False")
}

func TestOperation(t *testing.T) {
	w := newWorld(t, setup{kit: "{% macro task(name) %}{{ model.name }} {{ this is defined }} {{ ref(name) }}{% endmacro %}"})
	call := func(macro, model string) string {
		value, err := w.env.Run(t.Context(), nil, w.warehouse, dbt.RunOptions{}).Call(macro, py.Positional(model))
		return fmt.Sprint(value, err)
	}
	for got, want := range map[string]string{
		call("task", "stranger"):    `task False "db"."main"."stranger"`,
		call("kit.task", "inlined"): "is ephemeral",
		call("run_qeury", ""):       "did you mean 'run_query'",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkCapture(b *testing.B) {
	w := newWorld(b, setup{})
	template, err := jinja.Parse(jinja.Source{Text: "{{ config(materialized='table') }} select {{ dbt.hash('a') }} from {{ ref('orders') }}"})
	check(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := w.env.Capture(b.Context(), w.report, template)
		check(b, err)
		for _, component := range []string{"database", "schema", "alias"} {
			_, err = w.env.Name(b.Context(), w.report, component, nil)
			check(b, err)
		}
	}
}
