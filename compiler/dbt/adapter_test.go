package dbt_test

import (
	"strings"
	"testing"

	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func TestRelations(t *testing.T) {
	newWorld(t, setup{}).expect(dbt.RunOptions{},
		rendering{"{{ this.include(database=false).quote(identifier=false) }} {{ this.without_identifier() }}", `"main".report "db"."main"`},
		rendering{"{% set r = this.incorporate(path={'identifier': 'x'}, type='view') %}{{ r }} {{ r.is_view }} {{ this.type }}", `"db"."main"."x" True None`},
		rendering{"{{ this.replace_path(schema=none, database=none) }} {{ this.information_schema('tables') }}", `"report" "db".INFORMATION_SCHEMA.tables`},
		rendering{"{{ api.Relation.create('a', 'b', 'c\"d', quote_policy={'schema': false}) }}", `"a".b."c""d"`},
		rendering{"{{ this is mapping }} {{ this.get('metadata', {}).get('type') }} {{ this['schema'] }} {{ this.metadata is defined }}", "True DuckDBRelation main False"},
		rendering{"{{ this == api.Relation.create('db', 'main', 'report') }} {{ this == ref('orders') }} {{ [this, this] | unique | list }}",
			`True False [<DuckDBRelation "db"."main"."report">]`},
		rendering{"{{ this.matches(identifier='report') }} {{ this.matches(schema='x') }} {{ this.Table }}", "True False table"},
	)
	newWorld(t, setup{dialect: dialect.Snowflake, project: "quoting: {schema: true}"}).expect(dbt.RunOptions{},
		rendering{"{{ api.Relation.create('a', 'b', 'c') }} {{ this.as_case_sensitive() }} {{ this.is_dynamic_table }}", `a."b".c DB.MAIN.REPORT False`},
		rendering{"{{ adapter.quote_as_configured('x', 'schema') }} {{ adapter.quote_seed_column('x', none) }}", `"x" x`},
	)
}

func TestColumns(t *testing.T) {
	const list = "{% for c in adapter.get_columns_in_relation(this) %}{{ c.dtype }}|{{ c.data_type }}|{{ c.is_number() }};{% endfor %}"
	w := newWorld(t, setup{})
	w.warehouse.columns = map[string][]dialect.Column{
		"report": {{Name: "a", Type: "VARCHAR"}, {Name: "b", Type: "DECIMAL(8,2)"}, {Name: "c", Type: "HUGEINT"}},
		"orders": {{Name: "b", Type: "INTEGER"}},
		"query":  {{Name: "s", Type: `STRUCT(a DECIMAL(4,1), "b c" STRUCT(d DATE))`}},
	}
	w.expect(dbt.RunOptions{},
		rendering{list, "VARCHAR|character varying(256)|False;DECIMAL(8,2)|DECIMAL(8,2)|False;HUGEINT|HUGEINT|True;"},
		rendering{"{{ adapter.get_missing_columns(this, ref('orders')) | map(attribute='name') | join }}", "ac"},
		rendering{"{% for c in adapter.get_column_schema_from_query('query') %}{{ c.name }}={{ c.dtype }};{% endfor %}", `s.a=DECIMAL(4,1);s."b c".d=DATE;`},
		rendering{"{{ api.Column('n', 'numeric', numeric_precision=4, numeric_scale=1).literal(2) }} {{ api.Column.create('n', 'string').dtype }}", "2::numeric(4,1) TEXT"},
		rendering{"{{ adapter.get_columns_in_relation('report') }}", "error: takes a relation"},
	)

	w = newWorld(t, setup{dialect: dialect.Snowflake})
	w.warehouse.columns = map[string][]dialect.Column{
		"report": {{Name: "A", Type: "VARCHAR(4) COLLATE 'en'"}, {Name: "B", Type: "NUMBER(38,0)"}, {Name: "C", Type: "VECTOR(INT, 3)"}},
		"orders": {{Name: "A", Type: "VARCHAR(9)"}},
	}
	w.expect(dbt.RunOptions{},
		rendering{list, "VARCHAR|character varying(4) COLLATE 'en'|False;NUMBER|NUMBER(38,0)|True;VECTOR(INT, 3)|VECTOR(INT, 3)|False;"},
		rendering{"{% do adapter.expand_target_column_types(ref('orders'), this) %}", ""},
	)
	if notes := strings.Join(w.warehouse.notes, ";"); !strings.Contains(notes, "character varying(9)") {
		t.Errorf("the column was not lengthened: %s", notes)
	}
}

func TestCatalog(t *testing.T) {
	w := newWorld(t, setup{shop: `{% macro duckdb__get_columns_in_relation(relation) %}
		{{ return(adapter.get_columns_in_relation(relation) + [api.Column('extra', 'int')]) }}{% endmacro %}`})
	w.warehouse.relations = []dialect.Relation{{Schema: "main", Identifier: "report", Kind: dialect.View}}
	w.warehouse.columns = map[string][]dialect.Column{"report": {{Name: "id"}}}
	w.expect(dbt.RunOptions{},
		rendering{"{{ load_relation(this).type }} {{ adapter.get_relation(none, 'main', 'absent') }}", "view None"},
		rendering{"{{ adapter.list_relations_without_caching(this) }}", "[<DuckDBRelation main.report>, <DuckDBRelation uncached>]"},
		rendering{"{{ adapter.list_schemas('db') }} {{ adapter.check_schema_exists('db', 'RAW') }}", "['main', 'Raw'] True"},
		rendering{"{{ adapter.get_columns_in_relation(this) | join(',', 'name') }}", "id,extra"},
	)
}

func TestStatementsGoThroughMacrosAndKeepTheCache(t *testing.T) {
	var overrides strings.Builder
	for _, name := range []string{"create_schema", "drop_schema", "drop_relation", "truncate_relation", "rename_relation"} {
		overrides.WriteString("{% macro duckdb__" + name + "() %}{% do run_query('" + name + " ' ~ varargs | join(' ')) %}{% endmacro %}")
	}
	w := newWorld(t, setup{shop: overrides.String()})
	w.expect(dbt.RunOptions{},
		rendering{`{% set t = api.Relation.create(none, 's', 't', 'table').quote(schema=false, identifier=false) -%}
			{% do adapter.create_schema(t) %}{% do adapter.truncate_relation(t) -%}
			{% do adapter.rename_relation(t, t.incorporate(path={'identifier': 'u'}, type=none)) -%}
			{% do adapter.drop_relation(t) %}{% do adapter.drop_schema(t) -%}
			{% do adapter.add_query('insert "?" (?, ?, ?)', bindings=["it's", none, 2]) %}`, ""},
		rendering{"{{ adapter.drop_relation(this) }}", "error: a table or a view"},
		rendering{`{{ adapter.add_query("/* why? it's so */ ?, ?", bindings=[1]) }}`, "error: 2 placeholders but 1 bindings"},
		rendering{"{{ adapter.add_query('?', bindings=[1, 2]) }}", "error: 1 placeholders but 2 bindings"},
	)
	equal(t, w.warehouse.notes, []string{
		"create_schema s", "added s.", "commit", "truncate_relation s.t", "rename_relation s.t s.u", "dropped s.t", "added s.u table",
		"drop_relation s.t", "dropped s.t", "drop_schema s", "dropped s.", "commit", `insert "?" ('it''s', null, 2)`,
	})
}

func TestResults(t *testing.T) {
	const main = "{% call statement('main') %}delete{% endcall %}{{ load_result('main').response }} {{ load_result('main').response.rows_affected }}"
	w := newWorld(t, setup{})
	w.warehouse.result = dialect.Result{Columns: []dialect.Column{{Name: "n"}}, Rows: [][]py.Value{{int64(7)}}}
	w.expect(dbt.RunOptions{},
		rendering{main, "OK None"},
		rendering{"{% call statement('s', fetch_result=true) %}q{% endcall %}{{ load_result('s').data }} {{ load_result('absent') }}", "[(7,)] None"},
		rendering{"{{ store_raw_result('s', message='done', rows_affected=2) }}{{ load_result('s').response.to_dict() }}", "{'_message': 'done', 'code': None, 'rows_affected': 2, 'query_id': None}"},
		rendering{"{{ adapter.convert_type(run_query('q'), 0) }}", "integer"},
	)
	w = newWorld(t, setup{dialect: dialect.Snowflake})
	w.warehouse.result = dialect.Result{
		Columns: []dialect.Column{{Name: "privilege"}, {Name: "granted_to"}, {Name: "grantee_name"}},
		Rows:    [][]py.Value{{"SELECT", "ROLE", "A"}, {"OWNERSHIP", "ROLE", "B"}, {"SELECT", "SHARE", "C"}, {"SELECT", "ROLE", "D"}},
	}
	w.expect(dbt.RunOptions{},
		rendering{main, "SUCCESS 3 3"},
		rendering{"{{ adapter.standardize_grants_dict(run_query('q')) }}", "{'SELECT': ['A', 'D']}"},
	)
}

func TestConstraints(t *testing.T) {
	const columns = `{{ adapter.render_raw_columns_constraints({'a': {'name': 'a', 'data_type': 'int', 'quote': true,
		'constraints': [{'type': 'not_null'}, {'type': 'check', 'expression': 'a > 0'}]}}) | join(';') }}`
	const model = `{{ adapter.render_raw_model_constraints([{'type': 'primary_key', 'name': 'pk', 'columns': ['a', 'b']},
		{'type': 'foreign_key', 'columns': ['a'], 'to': ref('orders') | string, 'to_columns': ['id'], 'warn_unenforced': false}]) | join(';') }}`
	newWorld(t, setup{}).expect(dbt.RunOptions{},
		rendering{columns, `"a" int not null check (a > 0)`},
		rendering{model, `constraint pk primary key (a, b);foreign key (a) references "main"."orders" (id)`},
	)
	w := newWorld(t, setup{dialect: dialect.Snowflake})
	w.expect(dbt.RunOptions{},
		rendering{columns, `"a" int not null`},
		rendering{model, "constraint pk primary key (a, b);foreign key (a) references db.main.orders (id)"},
	)
	equal(t, w.logged, []string{
		"ConstraintNotSupported: snowflake has no check constraints, so this one is left out",
		"ConstraintNotEnforced: snowflake records primary_key constraints but does not enforce them",
	})
}
