package dbt_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestContextNames(t *testing.T) {
	t.Setenv("DBT_ENV_CUSTOM_ENV_JOB", "nightly")
	t.Setenv("DBT_ENV_SECRET_KEY", "hidden")
	w := newWorld(t, setup{project: `vars: {sizes: [1], table: "{{ ref('orders') }}", loop: "{{ var('loop') }}"}`})
	w.env.Selected = []string{"model.shop.report"}
	w.expect(dbt.RunOptions{ThreadID: "Thread-2"},
		rendering{"{{ execute }} {{ project_name }} {{ database }} {{ schema }} {{ target.name }}", "True shop db main dev"},
		rendering{"{{ invocation_id }} {{ thread_id }} {{ run_started_at }}", "run-1 Thread-2 2024-05-06 07:08:09+00:00"},
		rendering{"{{ flags.WHICH }} {{ flags.FAIL_FAST }} {{ flags.FULL_REFRESH }} {{ invocation_args_dict.which }}", "build True False build"},
		rendering{"{{ selected_resources }} {{ dbt_metadata_envs.JOB }} {{ sql }} {{ pre_hooks }}", "['model.shop.report'] nightly None []"},
		rendering{"{{ model.name }} {{ model.config.unique_key is defined }} {{ model.batch is defined }}", "report False False"},
		rendering{"{{ config.get('materialized') }} {{ config.get('x', 1) }} {{ config.get('unique_key', 1) }}", "table 1 None"},
		rendering{"{{ config.meta_get('owner') }} {{ config.persist_relation_docs() }}", "ada False"},
		rendering{"{{ config.require('x') }}", "error: 'report' needs 'x' in its config"},
		rendering{"{{ config.require('materialized', validation.any('view')) }}", "error: 'table' is not one of ['view']"},
		rendering{"{{ config.get('x', 1, validator=validation.any[list, basestring]) }}", "1"},
		rendering{"{{ var('table') }} {{ var('absent', none) }}", `"db"."main"."orders" None`},
		rendering{"{{ var('absent') }}", "error: 'absent' is required"},
		rendering{"{{ var('loop') }}", "error: nested more than"},
		rendering{"{{ env_var('DBT_ENV_SECRET_KEY') }}", "error: cannot be read here"},
		rendering{"{{ render('{{ this.name }}') }} {{ builtins.ref.config.project_name }}", "report shop"},
		rendering{"{% do context.update({'sql': 'changed'}) %}{{ render('{{ sql }}') }} {{ context['project_name'] }}", "changed shop"},
		rendering{"{{ exceptions.raise_compiler_error('100% wrong') }}", "error: report.sql:1: 100% wrong"},
		rendering{"{{ exceptions.relation_wrong_type(this, 'view') }}", `error: "report" exists but is not a view`},
		rendering{"{{ exceptions.raise_contract_error([{'name': 'a', 'data_type': 'INT'}], [{'name': 'b'}]) }}", "error: a is not selected; b is not in"},
		rendering{"{{ try_or_compiler_error('no good', ref, 'absent') }}", "error: no good"},
		rendering{"{{ log('a') }}{{ log('b', true) }}{{ print('c') }}{{ exceptions.warn('d') }}", ""},
	)
	equal(t, w.logged, []string{"debug: a", "info: b", "print: c", "JinjaLogWarning: d"})
}

func TestChangesStayInTheirContext(t *testing.T) {
	w := newWorld(t, setup{project: "vars: {sizes: [1]}"})
	changes := rendering{
		"{% do var('sizes').append(2) %}{% do config.get('meta').update(n=config.get('meta') | length) %}{% do model.tags.append('t') %}" +
			"{{ var('sizes') }} {{ config.get('meta').n }} {{ model.tags }}",
		"[1, 2] 1 ['t']",
	}
	w.expect(dbt.RunOptions{}, changes, changes)
}

func TestGraphIsOneStoreForAllWorkers(t *testing.T) {
	w := newWorld(t, setup{})
	w.warehouse.builtins = map[string]py.Value{"wait": py.Func(func(py.Args) (py.Value, error) { return "", nil })}
	const workers, passes = 8, 50
	failures := make(chan error)
	for range workers {
		go func() {
			_, err := w.run(dbt.RunOptions{}).Render(jinja.Source{
				Text: "{% set seen = graph.setdefault('seen', []) %}{% for n in range(50) %}{% do seen.append(n) %}{{ wait() }}{% endfor %}",
			})
			failures <- err
		}()
	}
	for range workers {
		check(t, <-failures)
	}
	w.expect(dbt.RunOptions{},
		rendering{"{{ graph.seen | length }}", py.Str(int64(workers * passes))},
		rendering{"{{ graph.nodes.values() | map(attribute='name') | join(',') }} {{ graph.sources | length }}", "inlined,orders,report,stranger 1"},
	)
}

func TestRunnerMayUseTheGraphFromABuiltin(t *testing.T) {
	w := newWorld(t, setup{})
	w.warehouse.builtins = map[string]py.Value{"nested": py.Func(func(py.Args) (py.Value, error) {
		return w.run(dbt.RunOptions{}).Render(jinja.Source{Text: "{{ graph.mark }}"})
	})}
	w.expect(dbt.RunOptions{}, rendering{"{% do graph.update(mark='set') %}{{ dbt.nested() }} {{ nested() }}", "set set"})
}

func TestRefAndSource(t *testing.T) {
	w := newWorld(t, setup{})
	w.expect(dbt.RunOptions{},
		rendering{"{{ ref('shop', 'orders') }} {{ source('crm', 'people') }}", `"db"."main"."orders" "db"."main"."people"`},
		rendering{"{{ ref('inlined') }} {{ ref('inlined').is_cte }}", "__dbt__cte__inlined True"},
		rendering{"{{ ref('stranger') }}", "error: -- depends_on: {{ ref('stranger') }}"},
		rendering{"{{ ref(1) }}", "error: must be strings"},
		rendering{"{{ source('crm') }}", "error: a source's name and a table's"},
	)
	c := w.run(dbt.RunOptions{})
	_, err := c.Render(jinja.Source{Text: "{{ ref('inlined') }}{{ ref('orders') }}{{ ref('inlined') }}"})
	check(t, err)
	if found := c.Ephemerals(); len(found) != 1 || found[0].Name != "inlined" {
		t.Errorf("ephemerals: %v", found)
	}

	day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	w.expect(dbt.RunOptions{Batch: &dbt.Batch{Name: "2024-01-01", Start: day, End: day.AddDate(0, 0, 1)}},
		rendering{"{{ ref('orders') }}", `(select * from "db"."main"."orders" where ` + dialect.DuckDB.InPeriod("placed_at", day, day.AddDate(0, 0, 1)) + ")"},
		rendering{"{{ source('crm', 'people') }} {{ model.batch.id }}", `"db"."main"."people" 20240101`},
	)

	w.invocation.Empty = true
	w.env.Defer = func(node *manifest.Node, _ dbt.Warehouse) (dialect.Relation, bool, error) {
		return dialect.Relation{Schema: "prod", Identifier: node.Name}, true, nil
	}
	w.expect(dbt.RunOptions{},
		rendering{"{{ ref('orders') }} {{ ref('orders').render() }}", "(select * from prod.orders where false limit 0) prod.orders"},
		rendering{"{{ this }}", `"db"."main"."report"`},
	)
}

func TestExternalLocations(t *testing.T) {
	for _, c := range []struct{ location, formatter, want string }{
		{"it's/{name}.csv", "newstyle", "'it''s/people.csv'"},
		{"read_csv('%(schema)s.csv')", "oldstyle", "read_csv('main.csv')"},
		{"'${identifier}$$.csv'", "template", "'people$.csv'"},
		{"{absent}", "newstyle", "error: cannot be filled in"},
	} {
		w := newWorld(t, setup{})
		w.add(manifest.Source, "people", "external_location", c.location, "formatter", c.formatter)
		w.expect(dbt.RunOptions{}, rendering{"{{ source('crm', 'people') }}", c.want})
	}
}

func TestUnitTestOverrides(t *testing.T) {
	w := newWorld(t, setup{kit: "{% macro word() %}real{% endmacro %}"})
	w.expect(dbt.RunOptions{
		Overrides: &manifest.UnitTestSpec{
			Macros: py.DictOf("is_incremental", true, "kit.word", "fake", "invocation_id", "fixed"),
			Vars:   py.DictOf("n", int64(2)), EnvVars: py.DictOf("ZONE", "north"),
		},
		Replace: func(node *manifest.Node) (dialect.Relation, error) {
			if node.Kind == manifest.Source {
				return dialect.Relation{}, errors.New("not given")
			}
			if node.Ephemeral() {
				return dialect.Relation{}, nil
			}
			return dialect.Relation{Identifier: "given_" + node.Name}, nil
		},
	},
		rendering{"{{ is_incremental() }} {{ dbt.is_incremental() }} {{ kit.word() }} {{ invocation_id }}", "True True fake fixed"},
		rendering{"{{ var('n') }} {{ env_var('ZONE') }} {{ ref('orders') }} {{ this }}", "2 north given_orders given_report"},
		rendering{"{{ ref('inlined') }}", "__dbt__cte__inlined"},
		rendering{"{{ source('crm', 'people') }}", "error: not given"},
	)
}
